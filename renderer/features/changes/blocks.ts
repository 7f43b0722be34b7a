// Lays a patch out in blocks that are small enough to draw one at a time, and folds the unchanged lines between hunks.
import type { ChangeData } from 'react-diff-view';
import type { Rows } from './edits';
import { oldNumberOf, type ParsedPatch } from './patch';

const BLOCK_ROWS = 100;
export const UNFOLD_STEP = 20;

/** Line numbers of the old file, which stay the same while an agent edits the new one. */
export interface LineRange {
  from: number;
  to: number;
}

/** One step of unfolding from each end of a range. */
export const stepsIn = ({ from, to }: LineRange) => ({
  first: { from, to: Math.min(to, from + UNFOLD_STEP - 1) },
  last: { from: Math.max(from, to - UNFOLD_STEP + 1), to },
});

export interface Gap {
  lines: number;
  heading: string;
  /** Null when the lines are not known, and so cannot be shown. */
  range: LineRange | null;
  place: 'start' | 'middle' | 'end';
}

export interface Block {
  /** In the order in which they are drawn. Empty in the block that has only the gap at the end of the file. */
  lines: ChangeData[];
  rows: number;
  /** The folded lines above the block. */
  gap: Gap | null;
  /** The index of the hunk that begins with this block, if one does. */
  hunk: number | null;
}

/** `sideBySide` has the rows of each hunk. Without it, the lines are in the order of a unified diff. */
export function blocksOf({ hunks, below }: ParsedPatch, unfolded: LineRange[], sideBySide?: Rows[]): Block[] {
  const blocks: Block[] = [];
  let gap: Gap | null = null;
  const startGap = (lines: number, heading: string, range: LineRange | null): Gap => ({
    lines,
    heading,
    range,
    place: blocks.length === 0 ? 'start' : 'middle',
  });

  function addRows(rows: Rows, hunk: number | null): void {
    for (let start = 0; start < rows.length; start += BLOCK_ROWS) {
      const own = rows.slice(start, start + BLOCK_ROWS);
      blocks.push({ lines: own.flat(), rows: own.length, gap, hunk: start === 0 ? hunk : null });
      gap = null;
    }
  }

  function addUnchanged(lines: ChangeData[], heading: string): void {
    const isUnfolded = (number: number) => unfolded.some(({ from, to }) => from <= number && number <= to);
    const shape = lines.map((line) => (isUnfolded(oldNumberOf(line)) ? 'u' : 'f')).join('');
    for (const { 0: run, index } of shape.matchAll(/u+|f+/g)) {
      const rows = lines.slice(index, index + run.length).map((line) => [line]);
      const from = oldNumberOf(lines[index] as ChangeData);
      // Git's heading is a line above the hunk, so it may be wrong for any other line.
      const endsAtHunk = index + run.length === lines.length;
      if (run[0] === 'u') addRows(rows, null);
      else gap = startGap(run.length, endsAtHunk ? heading : '', { from, to: from + run.length - 1 });
    }
  }

  for (const [index, { lines, above, skipped, heading }] of hunks.entries()) {
    if (above.length < skipped) gap = startGap(skipped, heading, null);
    addUnchanged(above, heading);
    addRows(sideBySide?.[index] ?? lines.map((line) => [line]), index);
  }
  addUnchanged(below, '');
  const last = gap as Gap | null;
  return last ? [...blocks, { lines: [], rows: 0, gap: { ...last, place: 'end' }, hunk: null }] : blocks;
}
