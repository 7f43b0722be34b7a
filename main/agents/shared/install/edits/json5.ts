// Converts momoa's tree of a JSON5 text to jsonc-parser's, so that `json-text.ts` can edit JSON5 as it edits JSON.
import { type AnyNode, evaluate, parse, type Token, tokenize } from '@humanwhocodes/momoa';
import type { Node } from 'jsonc-parser';
import { ConfigError } from './edit';
import type { JsonDocument } from './json-text';

const JSON5 = { mode: 'json5' } as const;

const isComment = ({ type }: Token) => type.endsWith('Comment');

function convert(source: AnyNode, parent?: Node): Node {
  if (source.type === 'Element') return convert(source.value, parent);
  const { start, end } = source.loc;
  const place = { offset: start.offset, length: end.offset - start.offset, parent };
  const branch = (type: Node['type'], items: AnyNode[]): Node => {
    const node = { type, ...place, children: [] as Node[] };
    node.children = items.map((item) => convert(item, node));
    return node;
  };
  if (source.type === 'Object') return branch('object', source.members);
  if (source.type === 'Array') return branch('array', source.elements);
  if (source.type === 'Member') return branch('property', [source.name, source.value]);
  const value = evaluate(source);
  return { type: value === null ? 'null' : (typeof value as Node['type']), ...place, value };
}

export function parseJson5Document(text: string): JsonDocument {
  try {
    const tokens = tokenize(text, JSON5);
    return {
      text,
      root: tokens.every(isComment) ? undefined : convert(parse(text, JSON5).body),
      comments: tokens.filter(isComment).map(({ loc }) => ({ start: loc.start.offset, end: loc.end.offset })),
      commas: tokens.filter(({ type }) => type === 'Comma').map(({ loc }) => loc.start.offset),
    };
  } catch (error) {
    const { message, offset } = error as Error & { offset?: number };
    const cause = message.replace(/ found\. \(\d+:\d+\)$/, '').replace(/\r|\n/, 'line break');
    // momoa sometimes places an early end of the text at offset 0.
    const faultAt = cause.includes('end of input') ? text.trimEnd().length : (offset ?? 0);
    throw new ConfigError(text, faultAt, `not valid JSON5 (${cause})`);
  }
}
