// A patch as lines that are safe to draw, in blocks that are small enough to draw one at a time.
import { type ChangeData, type HunkData, parseDiff } from 'react-diff-view';
import { shortened, spelledOut } from '../../ui/text';

const HEADER = 'diff --git a/file b/file\n--- a/file\n+++ b/file\n';
const BLOCK_LINES = 150;
const MAX_LINE_CHARS = 2000;

export interface Block {
  hunk: HunkData;
  /** Where its first line is among all the lines. */
  start: number;
  /** What stands in for the unchanged lines above it. */
  gap: { lines: number; context: string } | null;
}

export interface ParsedPatch {
  lines: ChangeData[];
  blocks: Block[];
  /** Set when one side ends without a newline and the other does not, to whether the new side has one. */
  finalNewline: boolean | null;
}

/** Its number in the new file; for a removed line, in the old. */
export const numberOf = (line: ChangeData): number => (line.type === 'normal' ? line.newLineNumber : line.lineNumber);

export function parsePatch(hunks: string): ParsedPatch {
  const [file] = parseDiff(HEADER + hunks);
  const lines = file?.hunks.flatMap(({ changes }) => changes) ?? [];
  // Line ends are worth showing only where they differ.
  const isAllCrlf = hunks
    .split('\n')
    .every((line, index, all) => /^[@\\]|\r$/.test(line) || all[index + 1]?.startsWith('\\'));
  for (const line of lines) {
    line.content = spelledOut(shortened(isAllCrlf ? line.content.replace(/\r$/, '') : line.content, MAX_LINE_CHARS));
  }

  const blocks: Block[] = [];
  let start = 0;
  let nextLine = 1;
  for (const hunk of file?.hunks ?? []) {
    const skipped = hunk.newStart - nextLine;
    const gap = skipped > 0 ? { lines: skipped, context: spelledOut(hunk.content.replace(/^@@.*?@@ ?/, '')) } : null;
    for (let offset = 0; offset < hunk.changes.length; offset += BLOCK_LINES) {
      const changes = hunk.changes.slice(offset, offset + BLOCK_LINES);
      blocks.push({ hunk: { ...hunk, changes }, start: start + offset, gap: offset === 0 ? gap : null });
    }
    start += hunk.changes.length;
    nextLine = hunk.newStart + hunk.newLines;
  }
  const finalNewline = file && file.oldEndingNewLine !== file.newEndingNewLine ? file.newEndingNewLine : null;
  return { lines, blocks, finalNewline };
}
