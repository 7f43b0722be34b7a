import { expect, test } from 'vitest';
import * as z from 'zod';
import { parseJson } from '../../protocol/json';
import { firstIssue, parseJsonc } from './jsonc';

const nested = (depth) => `${'['.repeat(depth)}${']'.repeat(depth)}`;

test.each([parseJson, parseJsonc])('%o takes 64 levels, and refuses more', (parse) => {
  expect(JSON.stringify(parse(nested(64)))).toBe(nested(64));
  for (const depth of [65, 100_000]) expect(() => parse(nested(depth))).toThrow('deeper than 64 levels');
});

test('__proto__ is a key like any other', () => {
  const value = parseJsonc('{"__proto__": {"sound": true}}');
  expect([value.sound, Object.keys(value)]).toEqual([undefined, ['__proto__']]);
});

test.each([
  [z.string().min(1), '', 'must not be empty'],
  [z.string().max(2), 'abc', 'at most 2 characters'],
  [z.array(z.number()).max(2), [1, 2, 3], 'at most 2 items'],
  [z.number().min(1), 0, 'at least 1'],
  [z.number().max(48, 'it would not fit'), 900, 'it would not fit'],
])('a limit is put in plain words: %#', (schema, size, words) => {
  expect(firstIssue(z.object({ size: schema }).safeParse({ size }).error)).toBe(`size: ${words}`);
});
