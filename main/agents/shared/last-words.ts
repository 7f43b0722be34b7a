import { MAX_DETAIL_CHARS } from '../../../protocol/limits';
import { asDetail } from '../../../protocol/text';

/**
 * The Markdown marks to remove. Single stars and underscores stay: in a reply about code they are more often part of a
 * glob or a name.
 */
const MARKS: [RegExp, string][] = [
  [/^[ \t]*(```.*|[-*_]{3,})$/gm, ''],
  [/^[ \t]*(#{1,6}|>|[-*+]) +/gm, ''],
  [/\[([^\]\n]+)\]\(\S+\)/g, '$1'],
  [/\*\*(\w(?:[^*\n]*\S)?)\*\*/g, '$1'],
  [/`([^`\n]+)`/g, '$1'],
];

/** A reply as one line of a card, without its Markdown. */
export const lastWordsOf = (reply: string | null | undefined): string | null =>
  asDetail(
    MARKS.reduce((text, [mark, kept]) => text.replace(mark, kept), (reply ?? '').slice(0, 2 * MAX_DETAIL_CHARS)),
  ) || null;
