import { asDetail } from '../../../protocol/text';

const JSON_BODY = /\{.*\}/s;
const MESSAGE = /"message"\s*:\s*("(?:[^"\\]|\\.)*")/;

function messageIn(body: string): string {
  try {
    return plain(JSON.parse(MESSAGE.exec(body)?.[1] ?? ''));
  } catch {
    return body;
  }
}

const plain = (text: string): string => text.replace(JSON_BODY, messageIn);

/** A failure's text for a card. Agents pass on a server's whole JSON reply, of which only the message is readable. */
export const causeOf = (text: string | null): string =>
  asDetail(plain(asDetail(text ?? ''))) || 'The request to the model failed';
