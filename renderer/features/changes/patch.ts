// Parses a patch into lines that are safe to draw, in blocks that are small enough to draw one at a time.
import { type ChangeData, type HunkData, parseDiff } from 'react-diff-view';
import { shortened, spelledOut } from '../../ui/text';

const HEADER = 'diff --git a/file b/file\n--- a/file\n+++ b/file\n';
const BLOCK_LINES = 150;
const MAX_LINE_CHARS = 2000;

export interface Block {
  hunk: HunkData;
  /** The index of the block's first line in `ParsedPatch.lines`. */
  start: number;
  /** Describes the unchanged lines that are skipped above the block. */
  gap: { lines: number; context: string } | null;
}

export interface ParsedPatch {
  lines: ChangeData[];
  blocks: Block[];
  /** Whether the new file ends with a newline. Null unless the old file differs in that. */
  finalNewline: boolean | null;
}

/** A line's number in the new file, or for a removed line, in the old file. */
export const numberOf = (line: ChangeData): number => (line.type === 'normal' ? line.newLineNumber : line.lineNumber);

/** The line of the file on disk that is at this index of the diff. For a removed line, it is the one that follows. */
export function lineOnDisk(blocks: Block[], index: number): number | undefined {
  const first = blocks.findLast(
    ({ start, hunk }, at) => start <= index && blocks[at - 1]?.hunk.content !== hunk.content,
  );
  if (!first) return undefined;
  const above = blocks.flatMap(({ hunk }) => hunk.changes).slice(first.start, index);
  return Math.max(1, first.hunk.newStart + above.filter(({ type }) => type !== 'delete').length);
}

export function parsePatch(hunks: string): ParsedPatch {
  const [file] = parseDiff(HEADER + hunks);
  const lines = file?.hunks.flatMap(({ changes }) => changes) ?? [];
  // Carriage returns are shown only in a patch with mixed line endings.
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
