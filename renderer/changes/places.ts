// Where a comment belongs, in a diff that may have changed since it was written.
import type { ChangeData } from 'react-diff-view';
import type { LineComment } from '../../protocol/changes';
import { numberOf } from './patch';
import { shortened } from './text';

const MAX_QUOTED_LINES = 12;
const MAX_QUOTED_CHARS = 300;
const SIGNS = { insert: '+', delete: '-', normal: ' ' };

const quoted = ({ type, content }: ChangeData): string => SIGNS[type] + shortened(content, MAX_QUOTED_CHARS);

export function placeOf(lines: ChangeData[]): Pick<LineComment, 'side' | 'from' | 'to' | 'quote'> {
  const present = lines.filter(({ type }) => type !== 'delete');
  const numbers = (present.length > 0 ? present : lines).map(numberOf);
  return {
    side: present.length > 0 ? 'new' : 'old',
    from: numbers[0] ?? 1,
    to: numbers.at(-1) ?? 1,
    quote: lines.slice(-MAX_QUOTED_LINES).map(quoted),
  };
}

/** A line that was added becomes a plain one once it is committed. */
const isSame = (line: ChangeData | undefined, quote: string): boolean =>
  !!line && quoted(line).replace(/^\+/, ' ') === quote.replace(/^\+/, ' ');

/** The index of the line that the comment goes under: the best likeness, and then the nearest. */
export function findPlace({ quote, to }: LineComment, lines: ChangeData[]): number | undefined {
  const upwards = quote.toReversed();
  const candidates = lines.flatMap((line, index) => {
    if (!isSame(line, upwards[0] ?? '')) return [];
    const likeness = upwards.filter((text, above) => isSame(lines[index - above], text)).length;
    return { index, likeness, distance: Math.abs(numberOf(line) - to) };
  });
  return candidates.sort((a, b) => b.likeness - a.likeness || a.distance - b.distance)[0]?.index;
}

export function placeName({ side, from, to }: LineComment): string {
  return `${side === 'old' ? 'removed ' : ''}${from === to ? `line ${from}` : `lines ${from}-${to}`}`;
}
