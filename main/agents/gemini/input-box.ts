import { type BoxReader, holding, isRule, rowsBetweenRules } from '../shared/input-box';

/** `*` is its mark in YOLO mode. */
const FIRST_ROW = /^ ?([>*!])(?: (.*))?$/;
/** It is set two columns further in than typed text. */
const PLACEHOLDER = /^ {2}(?:Type your|Press ')/;
const MAX_FOOTER_ROWS = 14;

export const readGeminiBox: BoxReader = (screen) => {
  const { rows, cursor } = screen;
  // Without the terminal's focus it leaves the cursor beneath the box's suggestions and footer, which are indented.
  const bottom = rows.slice(0, cursor.y).findLastIndex(isRule);
  const footer = rows.slice(bottom + 1, cursor.y);
  const isBeneathFooter =
    cursor.x === 0 && footer.length <= MAX_FOOTER_ROWS && footer.every((row) => row === '' || row.startsWith(' '));
  const box = rowsBetweenRules(screen, isBeneathFooter ? bottom - 1 : cursor.y);
  const [firstRow = '', ...others] = box ? rows.slice(box.first, box.last + 1).filter((row) => row.trim()) : [];
  const [, mark, text = ''] = firstRow.match(FIRST_ROW) ?? [];
  if (!mark) return null;
  if (mark === '!') return { kind: 'shell' };
  return holding(PLACEHOLDER.test(text) ? [] : [text, ...others]);
};
