import { expect, test } from 'vitest';
import { parseJson } from '../../protocol/json';
import { parseJsonc } from './jsonc';

const nested = (depth) => `${'['.repeat(depth)}${']'.repeat(depth)}`;

test.each([parseJson, parseJsonc])('%o takes 64 levels, and refuses more', (parse) => {
  expect(JSON.stringify(parse(nested(64)))).toBe(nested(64));
  for (const depth of [65, 100_000]) expect(() => parse(nested(depth))).toThrow('deeper than 64 levels');
});

test('__proto__ is a key like any other', () => {
  const value = parseJsonc('{"__proto__": {"sound": true}}');
  expect([value.sound, Object.keys(value)]).toEqual([undefined, ['__proto__']]);
});
