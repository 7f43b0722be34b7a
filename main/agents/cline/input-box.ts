import { type BoxReader, boxWithText } from '../shared/input-box';

/** The box is centred on the first screen, so its rules may be indented. */
const RULE = /^ *─{8,}$/;
const FIRST_ROW = /^ *❯(?: |$)/;
const PLACEHOLDER = /^(?:What can I do for you\?|Ask anything\.\.\.|Plan something\.\.\.)$/;

export const readClineBox: BoxReader = ({ rows, cursor }) => {
  const first = rows.slice(0, cursor.y).findLastIndex((row) => RULE.test(row)) + 1;
  const height = rows.slice(first).findIndex((row) => RULE.test(row));
  const mark = FIRST_ROW.test(rows[first] ?? '') ? rows[first]?.indexOf('❯') : undefined;
  if (first === 0 || first + height <= cursor.y || mark === undefined) return null;
  const left = mark + 2;
  const lines = rows.slice(first, first + height).map((row) => row.slice(left));
  const box = boxWithText(lines);
  if (box.kind === 'draft' && !PLACEHOLDER.test(box.text)) return box;
  // A dialog that covers only the middle of the screen leaves the box in view, but takes the cursor.
  return cursor.y === first && cursor.x === left ? { kind: 'empty' } : null;
};
