// Parses a patch into lines that are safe to draw. Given the old file, it also has the unchanged lines between hunks.
import { type ChangeData, type HunkData, parseDiff, textLinesToHunk } from 'react-diff-view';
import type { HunkRange } from '../../../protocol/undo';
import { shortened, spelledOut } from '../../ui/text';

const HEADER = 'diff --git a/file b/file\n--- a/file\n+++ b/file\n';
const MAX_LINE_CHARS = 2000;

interface Hunk {
  lines: ChangeData[];
  /** The numbers of its `@@` line. */
  range: HunkRange;
  /** The function or section that git names for the hunk. */
  heading: string;
  /** How many unchanged lines lie between this hunk and the one above. */
  skipped: number;
  /** Those lines. Empty without the old file. */
  above: ChangeData[];
}

export interface ParsedPatch {
  /** Every line that is known, in the order of a unified diff. */
  lines: ChangeData[];
  hunks: Hunk[];
  /** The unchanged lines after the last hunk. Empty without the old file. */
  below: ChangeData[];
  /** Whether the new file ends with a newline. Null unless the old file differs in that. */
  finalNewline: boolean | null;
}

/** A line's number in the new file, or for a removed line, in the old file. */
export const numberOf = (line: ChangeData): number => (line.type === 'normal' ? line.newLineNumber : line.lineNumber);

/** A line's number in the old file, or for an added line, in the new file. */
export const oldNumberOf = (line: ChangeData): number =>
  line.type === 'normal' ? line.oldLineNumber : line.lineNumber;

/** The line of the new file that is at this index of the diff. For a removed line, it is the one that follows. */
export function lineOnDisk(lines: ChangeData[], index: number): number | undefined {
  const line = lines[index];
  if (line?.type !== 'delete') return line && numberOf(line);
  const above = lines.findLast(({ type }, at) => at < index && type !== 'delete');
  return above ? numberOf(above) + 1 : 1;
}

/** The lines of the old file, or none if the hunks were not made from that text. */
function sourceOf(oldText: string | null, hunks: HunkData[]): string[] {
  const source = oldText ? oldText.replace(/\n$/, '').split('\n') : [];
  const fits = (line: ChangeData) => line.type === 'insert' || source[oldNumberOf(line) - 1] === line.content;
  return hunks.length > 0 && hunks.every(({ changes }) => changes.every(fits)) ? source : [];
}

/** The diff viewer's own numbers have 1 in place of a count of 0. */
function rangeOf({ oldStart, newStart, content }: HunkData): HunkRange {
  const [, oldLines = 1, newLines = 1] = content.match(/^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))?/) ?? [];
  return { old_start: oldStart, old_lines: Number(oldLines), new_start: newStart, new_lines: Number(newLines) };
}

export function parsePatch(text: string, oldText: string | null = null): ParsedPatch {
  const [file] = parseDiff(HEADER + text);
  const source = sourceOf(oldText, file?.hunks ?? []);
  let next = { old: 1, new: 1 };
  const unchangedBefore = (oldLine: number) =>
    textLinesToHunk(source.slice(next.old - 1, Math.max(0, oldLine - 1)), next.old, next.new)?.changes ?? [];

  const hunks = (file?.hunks ?? []).map((hunk): Hunk => {
    const skipped = Math.max(0, hunk.newStart - next.new);
    const above = unchangedBefore(hunk.oldStart);
    next = { old: hunk.oldStart + hunk.oldLines, new: hunk.newStart + hunk.newLines };
    const heading = spelledOut(hunk.content.replace(/^@@.*?@@ ?/, ''));
    return { lines: hunk.changes, range: rangeOf(hunk), heading, skipped, above };
  });
  const below = unchangedBefore(Infinity);
  const lines = [...hunks.flatMap((hunk) => [...hunk.above, ...hunk.lines]), ...below];

  // Carriage returns are shown only in a patch with mixed line endings.
  const isAllCrlf = text
    .split('\n')
    .every((line, index, all) => /^[@\\]|\r$/.test(line) || all[index + 1]?.startsWith('\\'));
  for (const line of lines) {
    line.content = spelledOut(shortened(isAllCrlf ? line.content.replace(/\r$/, '') : line.content, MAX_LINE_CHARS));
  }
  const finalNewline = file && file.oldEndingNewLine !== file.newEndingNewLine ? file.newEndingNewLine : null;
  return { lines, hunks, below, finalNewline };
}
