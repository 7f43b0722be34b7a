// Parses JSON5 into the same tree as JSON, so that it can be edited as text in the same way.
import type { Node } from 'jsonc-parser';
import { TextFault } from './edit';
import type { JsonDocument } from './json-text';

type Draft = { -readonly [Key in keyof Node]: Node[Key] };

const SPACE = /\s*/y;
const COMMENT = /\/\/.*|\/\*[\s\S]*?\*\//y;
const STRING = /(["'])(?:\\\r\n|\\[\s\S]|(?!\1)[^\\\r\n])*\1/y;
const BARE_KEY = /[\p{ID_Start}$_][\p{ID_Continue}$]*/uy;
const NUMBER = /[+-]?(?:Infinity|NaN|0x[\da-f]+|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)/iy;
const KEYWORD = /true|false|null/y;

/** Escapes in strings are left as they are written. */
export function parseJson5Document(text: string): JsonDocument {
  const document: JsonDocument = { text, root: undefined, comments: [], commas: [] };
  let at = 0;

  function match(pattern: RegExp): string | undefined {
    pattern.lastIndex = at;
    const [found] = pattern.exec(text) ?? [];
    at += found?.length ?? 0;
    return found;
  }

  /** Skips space and comments, and gives the character after them. */
  function next(): string | undefined {
    for (match(SPACE); ; match(SPACE)) {
      const start = at;
      if (!match(COMMENT)) return text[at];
      document.comments.push({ start, end: at });
    }
  }

  function fail(expected: string): never {
    throw new TextFault(text, at, `not valid JSON5 (${expected} expected)`);
  }

  function leaf(pattern: RegExp, type: Node['type'], read: (token: string) => unknown): Draft | undefined {
    const offset = at;
    const token = match(pattern);
    return token === undefined ? undefined : { type, offset, length: token.length, value: read(token) };
  }

  function branch(type: Node['type'], offset: number, children: Draft[]): Draft {
    const node = { type, offset, length: at - offset, children };
    for (const child of children) child.parent = node;
    return node;
  }

  const string = () => leaf(STRING, 'string', (token) => token.slice(1, -1));

  function property(): Draft {
    const key = string() ?? leaf(BARE_KEY, 'string', String) ?? fail('property name');
    if (next() !== ':') fail('colon');
    at++;
    return branch('property', key.offset, [key, value()]);
  }

  function container(type: Node['type'], close: string, item: () => Draft): Draft {
    const offset = at++;
    const children: Draft[] = [];
    while (next() !== close) {
      children.push(item());
      if (next() === ',') document.commas.push(at++);
      else if (next() !== close) fail('comma');
    }
    at++;
    return branch(type, offset, children);
  }

  function value(): Draft {
    if (next() === '{') return container('object', '}', property);
    if (next() === '[') return container('array', ']', value);
    const keyword = () => leaf(KEYWORD, text[at] === 'n' ? 'null' : 'boolean', JSON.parse);
    return string() ?? keyword() ?? leaf(NUMBER, 'number', Number) ?? fail('value');
  }

  if (next() !== undefined) document.root = value();
  if (next() !== undefined) fail('end of file');
  return document;
}
