// Pairs each removed line with the added line that rewrites it, and finds the words in which the two differ. The diff
// viewer pairs lines by position and compares letters, which splits words.
import { diffArrays } from 'diff';
import type { ChangeData } from 'react-diff-view';

/** Past this many lines without a match, lines are paired by position. It bounds the time for a rewritten file. */
const MAX_UNMATCHED_LINES = 24;
/** Past this many differing words, a line counts as rewritten whole, and none is marked. */
const MAX_EDITED_WORDS = 60;
const WORD = /[\p{L}\p{M}\p{N}_]+/gu;
const TOKEN = /[\p{L}\p{M}\p{N}_]+|\s+|./gsu;

/** A row has one line, or a removed line and the added line that stands beside it. */
export type Rows = ChangeData[][];

export interface Edit {
  start: number;
  length: number;
}

/** The share of their words that two lines have in common. */
function likeness(a: string[], b: string[]): number {
  const inB = new Set(b);
  return a.length + b.length === 0 ? 1 : (2 * a.filter((word) => inB.has(word)).length) / (a.length + b.length);
}

const wordsOf = ({ content }: ChangeData): string[] => content.match(WORD) ?? [];

const byPosition = (removed: ChangeData[], added: ChangeData[]): Rows =>
  Array.from({ length: Math.max(removed.length, added.length) }, (_, index) =>
    [removed[index], added[index]].filter((line) => line !== undefined),
  );

function pairUp(removed: ChangeData[], added: ChangeData[]): Rows {
  if (removed.length * added.length <= 1) return byPosition(removed, added);
  const runs = diffArrays(removed.map(wordsOf), added.map(wordsOf), {
    comparator: (a, b) => likeness(a, b) >= 0.5,
    maxEditLength: MAX_UNMATCHED_LINES,
  });
  const pieces: Rows[] = [];
  const [taken, next] = [
    { old: 0, new: 0 },
    { old: 0, new: 0 },
  ];
  const take = () => {
    pieces.push(byPosition(removed.slice(taken.old, next.old), added.slice(taken.new, next.new)));
    Object.assign(taken, next);
  };
  for (const run of runs ?? []) {
    const isMatch = !run.added && !run.removed;
    if (isMatch) take();
    if (!run.added) next.old += run.count;
    if (!run.removed) next.new += run.count;
    if (isMatch) take();
  }
  return [...pieces.flat(), ...byPosition(removed.slice(taken.old), added.slice(taken.new))];
}

/** The rows of one hunk, side by side. */
export function rowsOf(lines: ChangeData[]): Rows {
  const shape = lines.map(({ type }) => type[0]).join('');
  return [...shape.matchAll(/(d+)(i+)|./g)].flatMap(({ 0: run, 1: removed, index }) =>
    removed
      ? pairUp(lines.slice(index, index + removed.length), lines.slice(index + removed.length, index + run.length))
      : [lines.slice(index, index + 1)],
  );
}

/** The parts of `line` that its partner in the row does not have. None if the two lines have little in common. */
export function editsIn(line: ChangeData, partner: ChangeData): Edit[] {
  if (likeness(wordsOf(line), wordsOf(partner)) < 0.3) return [];
  const isRemoved = line.type === 'delete';
  const tokensOf = ({ content }: ChangeData): string[] => content.match(TOKEN) ?? [];
  const [before, after] = isRemoved ? [line, partner] : [partner, line];
  const runs = diffArrays(tokensOf(before), tokensOf(after), { maxEditLength: MAX_EDITED_WORDS }) ?? [];

  const edits: Edit[] = [];
  let start = 0;
  for (const run of runs.filter((one) => !(isRemoved ? one.added : one.removed))) {
    const { length } = run.value.join('');
    const last = edits.at(-1);
    if (run.added || run.removed) {
      // Two edits with only a space or a sign between them read better as one.
      const isNear = last && /^[^\p{L}\p{N}]{0,3}$/u.test(line.content.slice(last.start + last.length, start));
      if (isNear) last.length = start + length - last.start;
      else edits.push({ start, length });
    }
    start += length;
  }
  return edits;
}

/** For each line that shares a row, the other line of that row. */
export const partnersIn = (rows: Rows): Map<ChangeData, ChangeData> =>
  new Map(
    rows.flatMap(([removed, added]): [ChangeData, ChangeData][] =>
      removed && added
        ? [
            [removed, added],
            [added, removed],
          ]
        : [],
    ),
  );
