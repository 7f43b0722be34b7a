// File changes, as tool cards and approvals show them.
import { type StructuredPatchHunk, structuredPatch } from 'diff';
import type { FileEdit } from '../../../../protocol/chat';

/** Diffing takes time that grows with the square of the difference, and must not block the core. */
const MAX_EDIT_LENGTH = 1000;

export const editOfHunks = (path: string, hunks: StructuredPatchHunk[]): FileEdit => ({
  path,
  patch: hunks.map(hunkText).join(''),
});

/** A new file has an empty `before`, and a deleted one an empty `after`. */
export function editOf(path: string, before: string, after: string): FileEdit {
  const compared = structuredPatch(path, path, before, after, '', '', { context: 3, maxEditLength: MAX_EDIT_LENGTH });
  return editOfHunks(path, compared?.hunks ?? [replacement(before, after)]);
}

/** A whole unified diff, for the body of a request. */
export const diffOf = (edits: FileEdit[]): string =>
  edits.map(({ path, patch }) => `--- ${path}\n+++ ${path}\n${patch}`).join('');

function hunkText({ oldStart, oldLines, newStart, newLines, lines }: StructuredPatchHunk): string {
  // The format counts an empty range from the line before it.
  const range = (start: number, count: number) => `${count === 0 ? Math.max(0, start - 1) : start},${count}`;
  return `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@\n${lines.join('\n')}\n`;
}

function replacement(before: string, after: string): StructuredPatchHunk {
  const marked = (mark: string, text: string) =>
    (text ? text.replace(/\n$/, '').split('\n') : []).map((line) => mark + line);
  const [removed, added] = [marked('-', before), marked('+', after)];
  return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines: [...removed, ...added] };
}
