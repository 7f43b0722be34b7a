// Whether an agent's input box already holds something, which a prompt would be joined to.
//
// Keys cannot tell: agents put an interrupted prompt back by themselves, and some stay in shell mode once it is empty.
// The cursor can, since placeholders and suggestions come after it. A box of an unknown shape counts as empty.
import { CURSOR } from '../terminals/types';
import { isRule } from './chrome';

export type Draft = { kind: 'text'; text: string } | { kind: 'shell' };

const FIRST_ROW = /^\s*(?:│ )?[❯›>](?:\s|$)/;
const BARRED_ROW = /^\s*┃/;
/** Text further from the edge is a side panel's. */
const TYPED = /^\s*(?:│ )?[❯›>┃]\s{1,2}(\S.*)/;
const SHELL_MARK = /^\s*(?:│ )?!/;
const SHELL_LABEL = /^[\s┃]+Shell(?: ·| {2}|$)|exit shell mode/;
/** Without the focus, Copilot's cursor is at the start of its box. Its footer offers this only while the box has text. */
const OFFERS_MENTIONS = / · @ files/;
/** Gemini moves the cursor out of its box when the terminal loses focus. Its placeholder is set further in than text. */
const UNFOCUSED_BOX = /▄\n( [>!].*)\n(?: .*\n)*▀+\n(?: .*\n){0,3}$/;
/** Such as `You: `. */
const ENDS_AS_A_PROMPT = /[^\p{L}\p{N}\s]\s$/u;

/** From the box's first row to the cursor. */
function markedRows(upToCursor: string[]): string[] {
  if (BARRED_ROW.test(upToCursor.at(-1) ?? '')) {
    return upToCursor.slice(upToCursor.findLastIndex((row) => !BARRED_ROW.test(row)) + 1);
  }
  const first = upToCursor.findLastIndex(
    (row, y) => FIRST_ROW.test(row) || isRule(row) || /^ ?\S/.test(row) || (row === '' && y === upToCursor.length - 1),
  );
  return upToCursor.slice(first, first + 1);
}

/** Pi's box is two rules, with no mark. */
function unmarkedText(upToCursor: string[], below: string[]): string | undefined {
  const top = upToCursor.findLastIndex(isRule);
  const isBoxed = upToCursor[top]?.startsWith('─') && below[0]?.startsWith('─');
  const text = upToCursor.slice(top + 1).join(' ');
  return isBoxed && !FIRST_ROW.test(text) && !ENDS_AS_A_PROMPT.test(text) ? text : undefined;
}

function draftIn(rows: string[], otherwise?: string): Draft | null {
  if (SHELL_MARK.test(rows[0] ?? '')) return { kind: 'shell' };
  const text = rows.flatMap((row) => row.match(TYPED)?.[1] ?? [])[0] ?? otherwise;
  return text?.trim() ? { kind: 'text', text } : null;
}

/** `screen` is the terminal's rows, with its cursor marked. */
export function draftOn(screen: string): Draft | null {
  const [before = '', after] = screen.split(CURSOR);
  const below = after?.split('\n').slice(1) ?? [];
  // Every input box has a border or a footer beneath it, so this cursor is in none.
  if (below.length === 0) return draftIn(before.match(UNFOCUSED_BOX)?.slice(1) ?? []);
  if (below.some((row) => SHELL_LABEL.test(row))) return { kind: 'shell' };
  const rest = below.some((row) => OFFERS_MENTIONS.test(row)) ? after?.split('\n')[0] : '';
  const upToCursor = (before + rest).split('\n');
  return draftIn(markedRows(upToCursor), unmarkedText(upToCursor, below));
}
