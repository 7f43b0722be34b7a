// Finds the line that a comment belongs to, in a diff that may have changed since the comment was written.
import type { ChangeData } from 'react-diff-view';
import type { LineComment } from '../../../protocol/changes';
import { shortened } from '../../ui/text';
import { numberOf } from './patch';

const MAX_QUOTED_LINES = 12;
const MIN_LINES_ABOVE = 3;
const MAX_QUOTED_CHARS = 300;
const SIGNS = { insert: '+', delete: '-', normal: ' ' };

type Place = Omit<LineComment, 'id' | 'path' | 'text'>;

const quoted = ({ type, content }: ChangeData): string => SIGNS[type] + shortened(content, MAX_QUOTED_CHARS);
/** Treats an added line like an unchanged one, because it becomes unchanged once it is committed. */
const plain = (quote: string): string => quote.replace(/^\+/, ' ');
const isRemoved = (quote = ''): boolean => quote.startsWith('-');

/** Each key that is typed into a comment places all of them again, also in a long file. */
const knownTexts = new WeakMap<ChangeData[], { line: ChangeData; index: number; text: string }[]>();

function textsOf(lines: ChangeData[]) {
  const texts = knownTexts.get(lines) ?? lines.map((line, index) => ({ line, index, text: plain(quoted(line)) }));
  knownTexts.set(lines, texts);
  return texts;
}

/** Every line that equals the passage's last line. `depth` counts the passage's lines that match from there upwards. */
function candidatesFor(passage: string[], lines: ChangeData[]) {
  // Which lines show as removed depends on the diff's base. So removed lines are compared only if the passage ends in a
  // removed line.
  const counts = (text: string) => isRemoved(passage.at(-1)) || !isRemoved(text);
  const upwards = passage.filter(counts).map(plain).reverse();
  const texts = textsOf(lines).filter(({ text }) => counts(text));
  return texts.flatMap(({ line, index, text }, position) => {
    if (text !== upwards[0]) return [];
    const differs = upwards.findIndex((wanted, above) => texts[position - above]?.text !== wanted);
    return { line, index, isWhole: differs < 0, depth: differs < 0 ? upwards.length : differs };
  });
}

const isGap = (upper?: ChangeData, lower?: ChangeData): boolean =>
  upper?.type === 'normal' && lower?.type === 'normal' && numberOf(lower) > numberOf(upper) + 1;

/** As many lines above `first`, within its hunk, as it takes to make the quote unique in the diff. */
function linesAbove(lines: ChangeData[], first: number, quote: string[]): string[] {
  const above: string[] = [];
  const isEnough = () =>
    above.length >= MIN_LINES_ABOVE &&
    candidatesFor([...above, ...quote], lines).filter(({ isWhole }) => isWhole).length === 1;
  for (const [count, line] of lines
    .slice(Math.max(0, first - MAX_QUOTED_LINES), first)
    .reverse()
    .entries()) {
    if (isGap(line, lines[first - count]) || isEnough()) break;
    above.unshift(quoted(line));
  }
  return above;
}

export function placeOf(lines: ChangeData[], { first, last }: { first: number; last: number }): Place {
  const chosen = lines.slice(first, last + 1);
  const present = chosen.filter(({ type }) => type !== 'delete');
  const numbers = (present.length > 0 ? present : chosen).map(numberOf);
  const quote = chosen.slice(-MAX_QUOTED_LINES).map(quoted);
  return {
    side: present.length > 0 ? 'new' : 'old',
    from: numbers[0] ?? 1,
    to: numbers.at(-1) ?? 1,
    quote,
    above: chosen.length > MAX_QUOTED_LINES ? [] : linesAbove(lines, first, quote),
    distinct: /\p{L}/u.test(quote.at(-1) ?? '') && candidatesFor(quote, lines).length === 1,
  };
}

/**
 * The index of the line that the comment goes under. Undefined when in doubt, because no line is better than the wrong
 * one.
 */
export function findPlace({ above = [], quote, distinct, to }: Place, lines: ChangeData[]): number | undefined {
  const distance = ({ line }: { line: ChangeData }) => Math.abs(numberOf(line) - to);
  const [best, runnerUp] = candidatesFor([...above, ...quote], lines).sort(
    (a, b) => b.depth - a.depth || distance(a) - distance(b),
  );
  return best?.isWhole || (distinct && best?.depth !== runnerUp?.depth) ? best?.index : undefined;
}

/** The comment with the numbers of these lines, so that it ends at the line with this index. */
export function renumbered(comment: LineComment, lines: ChangeData[], index: number): LineComment {
  const last = lines.findLast(({ type }, each) => each <= index && (type === 'delete') === (comment.side === 'old'));
  const shift = last ? numberOf(last) - comment.to : 0;
  if (shift === 0 && !comment.turn) return comment;
  return { ...comment, from: Math.max(1, comment.from + shift), to: comment.to + shift, turn: undefined };
}

export function placeName({ side, from, to }: Place): string {
  return `${side === 'old' ? 'removed ' : ''}${from === to ? `line ${from}` : `lines ${from}-${to}`}`;
}
