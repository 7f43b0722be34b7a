// The blocks of one file's diff, and which of its unchanged lines the user has unfolded.
import { useMemo, useState } from 'react';
import { blocksOf, type LineRange, stepsIn } from './blocks';
import { partnersIn, rowsOf } from './edits';
import { oldNumberOf, type ParsedPatch } from './patch';

const LINES_AROUND_COMMENT = 3;

export function useBlocks(patch: ParsedPatch, isSplit: boolean) {
  const { lines } = patch;
  const [unfolded, setUnfolded] = useState<LineRange[]>([]);
  const rows = useMemo(() => patch.hunks.map((hunk) => rowsOf(hunk.lines)), [patch]);
  const partners = useMemo(() => partnersIn(rows.flat()), [rows]);
  const indexes = useMemo(() => new Map(lines.map((line, index) => [line, index])), [lines]);

  const layout = useMemo(() => {
    const blocks = blocksOf(patch, unfolded, isSplit ? rows : undefined);
    const inBlocks = blocks.map((block) => block.lines.map((line) => indexes.get(line) ?? 0));
    const blockOf = new Map(inBlocks.flatMap((own, block) => own.map((index) => [index, block])));
    return { blocks, inBlocks, blockOf, drawn: inBlocks.flat() };
  }, [patch, unfolded, isSplit]);
  const { blocks, blockOf } = layout;

  function unfold(...ranges: LineRange[]): void {
    if (ranges.length > 0) setUnfolded((before) => [...before, ...ranges]);
  }

  /** Unfolds a step of the nearest gap above the line, and of the nearest below it. */
  function unfoldAround(index: number): void {
    const own = blockOf.get(index) ?? 0;
    const above = blocks.findLast(({ gap }, at) => gap && at <= own)?.gap?.range;
    const below = blocks.find(({ gap }, at) => gap && at > own)?.gap?.range;
    if (above) unfold(stepsIn(above).last);
    if (below) unfold(stepsIn(below).first);
  }

  /** Unfolds those of the lines that are folded, with a few around each. */
  function reveal(wanted: number[]): void {
    const folded = wanted.flatMap((index) => (blockOf.has(index) ? [] : (lines[index] ?? []))).map(oldNumberOf);
    unfold(...folded.map((number) => ({ from: number - LINES_AROUND_COMMENT, to: number + LINES_AROUND_COMMENT })));
  }

  const isWhole = unfolded.some(({ to }) => to === Infinity);
  const toggleWhole = () => setUnfolded(isWhole ? [] : [{ from: 1, to: Infinity }]);

  return { ...layout, partners, unfold, unfoldAround, reveal, toggleWhole };
}
