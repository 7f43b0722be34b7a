import { type BoxReader, boxWithText, isRule, rowsBetweenRules, type Screen } from '../shared/input-box';

/** `*` is the prompt mark in YOLO mode. */
const MARK = /^([>*!])(?: |$)/;
const TEXT_COLUMN = 2;
/** Qwen ends a draft with a zero-width space, which keeps its own cursor from being trimmed. */
const FILLER = /\u200b/g;
/** The placeholder is indented two columns further than typed text. */
const PLACEHOLDER = /^ {2}(?:Type your|Press ')/;
const HINT = /shift \+ tab|\? for shortcuts/i;
const MAX_FOOTER_ROWS = 8;

/** The box that has the cursor. When the terminal has no focus, Qwen leaves the cursor at the end of its footer. */
function boxOn(screen: Screen) {
  const { rows, cursor } = screen;
  const bottom = rows.findLastIndex(isRule);
  const footer = rows.slice(bottom + 1, rows.findLastIndex((row) => row !== '') + 1);
  const isFooter = footer.length <= MAX_FOOTER_ROWS && footer.every((row) => row === '' || row.startsWith('  '));
  const isAtEnd = footer.length > 0 && cursor.y >= bottom + footer.length && cursor.x >= (rows[cursor.y]?.length ?? 0);
  return rowsBetweenRules(screen, isFooter && isAtEnd ? bottom - 1 : cursor.y);
}

/** Whether the box shows a suggested next prompt, which only its colour tells from typed text. */
function showsSuggestion({ rows, cursor, colours }: Screen, y: number): boolean {
  const [first, second] = colours(y).slice(TEXT_COLUMN);
  // The character under the cursor keeps the default colour.
  if (cursor.y === y) return cursor.x === TEXT_COLUMN && !first && !!second;
  const hintRow = rows.findLastIndex((row) => HINT.test(row));
  return hintRow > y && !!first && first === colours(hintRow)[rows[hintRow]?.search(HINT) ?? -1];
}

export const readQwenBox: BoxReader = (screen) => {
  const box = boxOn(screen);
  const mark = box && screen.rows[box.first]?.match(MARK)?.[1];
  if (!box || !mark) return null;
  if (mark === '!') return { kind: 'shell' };
  const lines = screen.rows.slice(box.first, box.last + 1).map((row) => row.slice(TEXT_COLUMN).replace(FILLER, ''));
  return boxWithText(PLACEHOLDER.test(lines[0] ?? '') || showsSuggestion(screen, box.first) ? [] : lines);
};
