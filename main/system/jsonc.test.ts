import { expect, test } from 'vitest';
import * as z from 'zod';
import { firstIssue } from './jsonc';

test.each([
  [z.string().min(1), '', 'must not be empty'],
  [z.string().max(2), 'abc', 'at most 2 characters'],
  [z.array(z.number()).max(2), [1, 2, 3], 'at most 2 items'],
  [z.number().min(1), 0, 'at least 1'],
  [z.number().max(48, 'it would not fit'), 900, 'it would not fit'],
])('a limit is put in plain words: %#', (schema, size, words) => {
  expect(firstIssue(z.object({ size: schema }).safeParse({ size }).error)).toBe(`size: ${words}`);
});
