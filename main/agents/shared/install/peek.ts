// Looks at an agent's settings for what would keep it from running the hooks. A file that cannot be read says nothing.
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

type Liberty = 'comments' | 'a trailing comma' | 'a byte-order mark';

/** The first of these liberties with JSON that the file takes. */
export function libertyIn(file: string, liberties: Liberty[]): Liberty | undefined {
  const text = peekText(file);
  const { comments, commas } = parseDocument(text);
  const code = comments.reduce((rest, { start, end }) => rest.slice(0, start).padEnd(end) + rest.slice(end), text);
  const taken: Record<Liberty, boolean> = {
    comments: comments.length > 0,
    'a trailing comma': commas.some((offset) => /^,\s*[\]}]/.test(code.slice(offset))),
    'a byte-order mark': text.startsWith('\uFEFF'),
  };
  return liberties.find((liberty) => taken[liberty]);
}

/** The obstacle in a file that takes a liberty for which the agent rejects all of it. */
export function strictness(file: string, rejected: Liberty[]): string | null {
  const liberty = libertyIn(file, rejected);
  return liberty ? `it rejects all of ${file} for having ${liberty}; make that plain JSON` : null;
}

/** The obstacle in the first of these files to set `disableAllHooks`, if it sets it to true. */
export function allHooksDisabled(files: string[]): string | null {
  const setting = (file: string) => peek(file, ['disableAllHooks']);
  const file = files.find((each) => setting(each) !== undefined);
  return file && setting(file) === true ? `${file} sets "disableAllHooks"; remove that setting` : null;
}
