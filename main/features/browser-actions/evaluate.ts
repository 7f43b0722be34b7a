// Runs a script in a page, and gives its result as JSON. It uses CDP and not Playwright, since CDP allows `await` at the
// top level and can end a script that never returns.
import type { Protocol } from 'devtools-protocol';
import { CodemuxError } from '../../../protocol/errors';
import { asParagraphs } from '../../../protocol/text';
import type { CdpSession } from '../../browser/cdp';
import { newId } from '../../system/ids';

const MAX_RESULT_CHARS = 1024 * 1024;

/** Runs in the page, on the script's result. JSON would give `{}` for elements, errors, maps and sets. */
const TO_JSON = `async function (result, max) {
  const plain = (_, value) =>
    value instanceof Node ? (value.outerHTML ?? value.textContent)
    : value instanceof Error || typeof value === 'bigint' ? String(value)
    : [Map, Set, NodeList, HTMLCollection].some((type) => value instanceof type) ? [...value]
    : value;
  return JSON.stringify(await (typeof result === 'function' ? result() : result), plain)?.slice(0, max + 1);
}`;

function resultOf({ result, exceptionDetails }: Protocol.Runtime.EvaluateResponse): Protocol.Runtime.RemoteObject {
  if (!exceptionDetails) return result;
  const { exception, text } = exceptionDetails;
  const thrown = String(exception?.description ?? exception?.value ?? text).replace(/\n\s+at .*/g, '');
  throw new CodemuxError('refused', `the script threw ${asParagraphs(thrown)}`);
}

function requireShort<Value>(value: Value): Value {
  if (typeof value !== 'string' || value.length <= MAX_RESULT_CHARS) return value;
  throw new CodemuxError('limit', 'the result is longer than 1 MiB, which is the limit; return a part of it');
}

export async function evaluate(cdp: CdpSession, expression: string, timeout: number): Promise<unknown> {
  const shared = { objectGroup: newId(), awaitPromise: true, userGesture: true };
  try {
    const { objectId, value, unserializableValue } = resultOf(
      await cdp.send('Runtime.evaluate', { expression, replMode: true, timeout, ...shared }),
    );
    if (!objectId) return unserializableValue ?? requireShort(value);
    const call = { objectId, functionDeclaration: TO_JSON, arguments: [{ objectId }, { value: MAX_RESULT_CHARS }] };
    const json = requireShort(resultOf(await cdp.send('Runtime.callFunctionOn', { ...call, ...shared })).value);
    return json === undefined ? undefined : JSON.parse(json);
  } finally {
    cdp.tell('Runtime.releaseObjectGroup', { objectGroup: shared.objectGroup });
  }
}
