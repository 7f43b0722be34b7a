// A transcript's items as text: to search, to copy, and to read aloud.
import type { ChatItem } from '../../../protocol/chat';
import { ALLOW, DENY } from '../../../protocol/choices';
import { notesOf, repeatsCommand } from '../../../protocol/names';
import type { Asking } from '../../../protocol/questions';

export const headingOf = (asking: Asking): string => (repeatsCommand(asking) ? 'Run this command?' : asking.text);

/** An item's texts, in the order in which they are drawn. */
function partsOf(item: ChatItem): string[] {
  if (item.type === 'request') {
    const notes = notesOf(item.asking).map((note) => note.join(': '));
    return [headingOf(item.asking), item.outcome ?? '', ...notes, item.asking.body?.text ?? ''];
  }
  if (item.type !== 'tool') return [item.text];
  const edits = item.edits.flatMap(({ path, patch }) => [item.edits.length > 1 ? path : '', patch]);
  return [`${item.verb} ${item.subject}`, ...edits, item.output];
}

const textOf = (item: ChatItem): string => partsOf(item).filter(Boolean).join('\n');

export const transcriptOf = (items: ChatItem[]): string =>
  items.map((item) => (item.type === 'user' ? item.text.replace(/^/gm, '> ') : textOf(item))).join('\n\n');

const MARKS = /^ *```.*\n([\s\S]*?)(?:^ *```|$(?![\s\S]))|`([^`\n]+)`|\[([^[\]\n]*)\]\([^()\s]*\)|\*\*|^#+ /gm;

/** Approximates the text that rendered Markdown shows, without the cost of parsing every message. */
const withoutMarks = (markdown: string): string =>
  markdown.replace(MARKS, (_all, block, code, link) => block ?? code ?? link ?? '');

const MAX_SPOKEN_CHARS = 4000;

/** How many items are complete. During a turn, a reply at the end may still grow. */
export const completeCount = (items: ChatItem[], busy: boolean): number =>
  items.length - (busy && items.at(-1)?.type === 'assistant' ? 1 : 0);

function spokenPartOf(item: ChatItem): string[] {
  if (item.type === 'assistant') return [withoutMarks(item.text)];
  if (item.type === 'request') return item.outcome ? [] : [`Needs you: ${item.asking.text}`];
  if (item.type === 'error') return [`Error: ${item.text}`];
  return item.type === 'notice' ? [item.text] : [];
}

export const spokenOf = (items: ChatItem[]): string =>
  items.flatMap(spokenPartOf).join('\n').slice(0, MAX_SPOKEN_CHARS);

const searchable = new WeakMap<ChatItem, string>();

function searchableOf(item: ChatItem): string {
  const isMarkdown = item.type === 'assistant' || item.type === 'thinking';
  const text = searchable.get(item) ?? (isMarkdown ? withoutMarks(item.text) : textOf(item));
  searchable.set(item, text);
  return text;
}

export interface Match {
  /** The index of the item that holds the match. */
  index: number;
  /** How many matches come before this one in that item. */
  nth: number;
}

export const patternOf = (text: string, caseSensitive: boolean): RegExp =>
  new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), caseSensitive ? 'g' : 'gi');

/** The newest `limit` matches, oldest first. */
export function findMatches(items: ChatItem[], pattern: RegExp, limit: number): Match[] {
  const matches: Match[] = [];
  for (let index = items.length - 1; index >= 0 && matches.length < limit; index--) {
    const count = searchableOf(items[index] as ChatItem).match(pattern)?.length ?? 0;
    for (let nth = count - 1; nth >= 0 && matches.length < limit; nth--) matches.push({ index, nth });
  }
  return matches.reverse();
}

const PAST_TENSES: Record<string, string> = { [ALLOW.label]: 'Allowed', [DENY.label]: 'Denied' };

/** An approval's outcome begins with the label of the button that was pressed, which would read as another button. */
export function outcomeInPast({ kind, choices }: Asking, outcome: string): string {
  const pressed = choices.find(({ label }) => outcome === label || outcome.startsWith(`${label}: `));
  if (kind !== 'permission' || !pressed) return outcome;
  return (PAST_TENSES[pressed.label] ?? `Chose “${pressed.label}”`) + outcome.slice(pressed.label.length);
}
