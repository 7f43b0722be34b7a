// Reads a hook's payload by path. A value that is absent, empty or of an unexpected type counts as missing.
export type Payload = Record<string, unknown>;

const MAX_PATH_CHARS = 4096;

const isObject = (value: unknown): value is Payload => typeof value === 'object' && value !== null;

function step(value: unknown, key: string): unknown[] {
  if (!isObject(value)) return [];
  if (key === '*') return Object.values(value);
  return Object.hasOwn(value, key) ? [value[key]] : [];
}

export const valuesAt = (payload: Payload, path: string): unknown[] =>
  path.split('.').reduce<unknown[]>((values, key) => values.flatMap((value) => step(value, key)), [payload]);

/** The text at the first of these paths that has any. */
export function textAt(payload: Payload, ...paths: string[]): string | null {
  const texts = paths.map((path) => valuesAt(payload, path).filter((value) => typeof value === 'string' && value));
  return texts.find((found) => found.length > 0)?.join(' · ') ?? null;
}

/**
 * The path of a file or folder. An overlong or invalid one gives null, since a truncated path would name another file.
 */
export function pathAt(payload: Payload, ...paths: string[]): string | null {
  const text = textAt(payload, ...paths);
  return text && text.length <= MAX_PATH_CHARS && !/\0|\p{Cs}/u.test(text) ? text : null;
}
