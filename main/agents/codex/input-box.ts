import { type BoxReader, contentsOf, isRule } from '../shared/input-box';

/** A menu marks its chosen row with `›` too, and ends with a row that says what Enter does. */
const MENU_KEYS = /^ {2}.*\benter (?:to )?(?:confirm|continue|select|submit)\b/i;

/** A box that has scrolled has a dim arrow at the end of its first row. */
const BLANK_FIRST_ROW = /^› *↑?$/;

/** Codex's box has no border: it is a row that begins with `›`, or `!` in shell mode, and the indented rows after it. */
export const readCodexBox: BoxReader = (screen) => {
  const { rows, cursor } = screen;
  const first = rows.slice(0, cursor.y + 1).findLastIndex((row) => /^ ?\S/.test(row));
  const mark = rows[first]?.match(/^([›!])(?: |$)/)?.[1];
  if (!mark) return null;
  const end = rows.findIndex((row, y) => y > cursor.y && isRule(row));
  if (rows.slice(first, end < 0 ? undefined : end).some((row) => MENU_KEYS.test(row))) return null;
  if (mark === '!') return { kind: 'shell' };
  const blank = rows.findIndex((row, y) => y > cursor.y && row.trim() === '');
  const last = blank < 0 ? cursor.y : blank - 1;
  // During a history search the cursor is in the footer, and the box above shows only its placeholder.
  const isPlaceholder = contentsOf({ ...screen, cursor: { x: 2, y: first } }, first, first, 2).kind === 'empty';
  return cursor.y > first && isPlaceholder && !BLANK_FIRST_ROW.test(rows[first] ?? '')
    ? null
    : contentsOf(screen, first, last, 2);
};
