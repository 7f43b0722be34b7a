import { type BoxReader, boxWithText, isRule, rowsBetweenRules } from '../shared/input-box';

/** `*` is Gemini's prompt mark in YOLO mode. */
const FIRST_ROW = /^ ?([>*!])(?: (.*))?$/;
/** The placeholder is indented two columns further than typed text. */
const PLACEHOLDER = /^ {2}(?:Type your|Press ')/;
const MAX_FOOTER_ROWS = 14;

export const readGeminiBox: BoxReader = (screen) => {
  const { rows, cursor } = screen;
  // When the terminal has no focus, Gemini leaves the cursor beneath the indented suggestions and footer.
  const bottom = rows.slice(0, cursor.y).findLastIndex(isRule);
  const footer = rows.slice(bottom + 1, cursor.y);
  const isBeneathFooter =
    cursor.x === 0 && footer.length <= MAX_FOOTER_ROWS && footer.every((row) => row === '' || row.startsWith(' '));
  const box = rowsBetweenRules(screen, isBeneathFooter ? bottom - 1 : cursor.y);
  const [firstRow = '', ...others] = box ? rows.slice(box.first, box.last + 1).filter((row) => row.trim()) : [];
  const [, mark, text = ''] = firstRow.match(FIRST_ROW) ?? [];
  if (!mark) return null;
  if (mark === '!') return { kind: 'shell' };
  return boxWithText(PLACEHOLDER.test(text) ? [] : [text, ...others]);
};
