// What every agent's permission is built from.
import { ALLOW, DENY } from '../../protocol/choices';
import type { Answer, Asking, Choice } from '../../protocol/questions';
import { asDetail } from '../../protocol/text';

export type Body = NonNullable<Asking['body']>;

export const ALWAYS: Choice = { id: 'always', label: 'Always allow' };

/** `wider` are the choices that allow more than this one request. The summary may be cut; the body never is. */
export const permission = (summary: string, body: Body | undefined, wider: Choice[] = []): Asking => ({
  kind: 'permission',
  text: asDetail(summary),
  ...(body && { body }),
  choices: [ALLOW, ...wider, DENY],
  takes_text: true,
});

/** A summary, followed by why the agent asks. */
export const withReason = (summary: string, reason: string | null | undefined): string =>
  reason ? `${summary} (${reason})` : summary;

/** For input that has no better form. */
export const asFields = (input: object): Body | undefined =>
  Object.keys(input).length > 0 ? { format: 'text', text: JSON.stringify(input, null, 2) } : undefined;

/** What the model is told. */
export const denialOf = (answer: Answer | undefined): string =>
  answer?.text ? `The user denied this, and said: ${answer.text}` : 'The user denied this.';
