// Reads an agent's settings to find what would stop it from running the hooks. An unreadable file counts as empty.
import { readFileSync } from 'node:fs';
import { parseJsonc } from '../../../system/jsonc';
import { parseDocument } from './edits/json-text';

export function peekText(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

/** The value under these keys, or undefined. */
export function peek(file: string, keys: string[], parse: (text: string) => unknown = parseJsonc): unknown {
  try {
    return keys.reduce((value, key) => Object(value)[key], parse(peekText(file)));
  } catch {
    return undefined;
  }
}

export const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

type JsonExtension = 'comments' | 'a trailing comma' | 'a byte-order mark';

/** The first of these extensions to JSON that the file uses. */
export function jsonExtensionIn(file: string, extensions: JsonExtension[]): JsonExtension | undefined {
  const text = peekText(file);
  const { comments, commas } = parseDocument(text);
  const code = comments.reduce((rest, { start, end }) => rest.slice(0, start).padEnd(end) + rest.slice(end), text);
  const taken: Record<JsonExtension, boolean> = {
    comments: comments.length > 0,
    'a trailing comma': commas.some((offset) => /^,\s*[\]}]/.test(code.slice(offset))),
    'a byte-order mark': text.startsWith('\uFEFF'),
  };
  return extensions.find((extension) => taken[extension]);
}

/**
 * A message for the user if the file uses an extension to JSON that makes the agent reject the whole file. Otherwise
 * null.
 */
export function rejectedSyntax(file: string, rejected: JsonExtension[]): string | null {
  const extension = jsonExtensionIn(file, rejected);
  return extension ? `it rejects all of ${file} for having ${extension}; make that plain JSON` : null;
}

/** A message for the user if `disableAllHooks` is true in the first of these files that sets it. Otherwise null. */
export function allHooksDisabled(files: string[]): string | null {
  const setting = (file: string) => peek(file, ['disableAllHooks']);
  const file = files.find((each) => setting(each) !== undefined);
  return file && setting(file) === true ? `${file} sets "disableAllHooks"; remove that setting` : null;
}
