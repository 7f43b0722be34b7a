// Marks the words that differ within a rewritten line. The diff viewer's own marks compare letters, which splits words.
import { type ChangeData, pickRanges, type RangeTokenNode, type TokenizeEnhancer } from 'react-diff-view';
import { numberOf } from './patch';

const wordsOf = ({ content }: ChangeData): string[] => content.match(/[\p{L}\p{M}\p{N}_]+|./gsu) ?? [];

function sharedStart(a: string[], b: string[]): string[] {
  const differs = a.findIndex((word, index) => word !== b[index]);
  return differs < 0 ? a : a.slice(0, differs);
}

/** The range of `line` that is left after removing the words that both lines begin and end with. */
function editIn(line: ChangeData, other: ChangeData): RangeTokenNode[] {
  const [own, others] = [wordsOf(line), wordsOf(other)];
  const start = sharedStart(own, others);
  const end = sharedStart(own.slice(start.length).reverse(), others.slice(start.length).reverse());
  const shared = [...start, ...end].join('');
  const length = line.content.length - shared.length;
  // If two lines share no word, one is not an edit of the other.
  if (length === 0 || !/[\p{L}\p{N}]/u.test(shared)) return [];
  return [{ type: 'edit', lineNumber: numberOf(line), start: start.join('').length, length }];
}

/** Pairs removed lines with added lines only where there are equally many of both. */
export function markWords(lines: ChangeData[]): TokenizeEnhancer {
  const shape = lines.map(({ type }) => type[0]).join('');
  const pairs = [...shape.matchAll(/(d+)(i+)/g)].flatMap(({ 1: removed = '', 2: added = '', index }) =>
    (removed.length === added.length ? lines.slice(index, index + added.length) : []).map((before, offset) => ({
      before,
      after: lines[index + added.length + offset] ?? before,
    })),
  );
  return pickRanges(
    pairs.flatMap(({ before, after }) => editIn(before, after)),
    pairs.flatMap(({ before, after }) => editIn(after, before)),
  );
}
