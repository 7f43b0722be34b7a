import { CodemuxError, messageOf } from './errors';
import { MAX_JSON_DEPTH } from './limits';

export const TOO_DEEP = `JSON nests deeper than ${MAX_JSON_DEPTH} levels`;

function nestsTooDeeply(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth > MAX_JSON_DEPTH || Object.values(value).some((child) => nestsTooDeeply(child, depth + 1));
}

/** Parses JSON that came from outside. */
export function parseJson(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new CodemuxError('invalid_request', `not valid JSON: ${messageOf(error)}`);
  }
  if (nestsTooDeeply(value, 1)) throw new CodemuxError('limit', TOO_DEEP);
  return value;
}
