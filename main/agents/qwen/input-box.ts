import { type BoxReader, boxWithText, rowsBetweenRules } from '../shared/input-box';

/** `*` is the prompt mark in YOLO mode. */
const MARK = /^([>*!])(?: |$)/;
const TEXT_COLUMN = 2;
/** Qwen ends a draft with a zero-width space, which keeps its own cursor from being trimmed. */
const FILLER = /\u200b/g;
const PLACEHOLDER = /^ {2}(?:Type your|Press ')/;

export const readQwenBox: BoxReader = (screen) => {
  const { rows, cursor, colours } = screen;
  const box = rowsBetweenRules(screen, cursor.y);
  const mark = box && rows[box.first]?.match(MARK)?.[1];
  if (!box || !mark) return null;
  if (mark === '!') return { kind: 'shell' };
  const lines = rows.slice(box.first, box.last + 1).map((row) => row.slice(TEXT_COLUMN).replace(FILLER, ''));
  // A suggested next prompt is grey, apart from the character under the cursor. Typed text has one colour.
  const [underCursor, next] = colours(box.first).slice(TEXT_COLUMN);
  const isOffered = PLACEHOLDER.test(lines[0] ?? '') || (!underCursor && !!next);
  return boxWithText(cursor.y === box.first && cursor.x === TEXT_COLUMN && isOffered ? [] : lines);
};
