import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { messageOf, windowMessageOf } from './errors';

function thrownBy(run) {
  try {
    run();
  } catch (error) {
    return error;
  }
}

test.each([
  [z.string().min(1), '', 'must not be empty'],
  [z.string().max(2), 'abc', 'at most 2 characters'],
  [z.array(z.number()).max(2), [1, 2, 3], 'at most 2 items'],
  [z.number().min(1), 0, 'at least 1'],
  [z.number().positive(), 0, 'more than 0'],
  [z.number().max(48, 'it would not fit'), 900, 'it would not fit'],
  [z.int(), 1.5, 'must be a whole number'],
  [z.number(), null, 'must be a number'],
  [z.boolean(), 'yes', 'must be true or false'],
  [z.string(), undefined, 'is missing'],
  [z.enum(['dark', 'light']), 'blue', 'must be "dark" or "light"'],
  [z.strictObject({}), { colour: 1 }, '"colour" is not known'],
  [z.url(), 'nowhere', 'is not a valid url'],
  [z.union([z.string(), z.number()]), true, 'has none of the forms that it may have'],
])('a refused value is put in plain words: %#', (schema, font_size, words) => {
  const error = thrownBy(() => z.object({ font_size: schema }).parse({ font_size }));
  expect(messageOf(error)).toBe(`font_size: ${words}`);
  expect(windowMessageOf(error)).toBe(`Font size: ${words}`);
});

test("a system's error loses its code and the name of its call", () => {
  expect(messageOf(thrownBy(() => readFileSync("it's missing")))).toMatch(
    /^no such file or directory \(.*it's missing\)$/,
  );
});
