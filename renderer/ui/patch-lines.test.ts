import { expect, test } from 'vitest';
import { countChanges, patchLines } from './patch-lines';

test('a header is told from a removed comment, and names the file of the lines below', () => {
  const patch =
    '--- a/one.sql\n+++ b/one.sql\n@@ -1,2 +1 @@\n--- a comment\n select 1;\n\\ No newline at end of file\n';
  expect(patchLines(patch).map(({ kind }) => kind)).toEqual(['file', 'file', 'gap', 'removed', 'same', 'gap']);
  expect(patchLines(patch)[3]).toMatchObject({ text: '-- a comment', path: 'b/one.sql' });
  expect(countChanges(patch)).toEqual({ added: 0, removed: 1 });
});
