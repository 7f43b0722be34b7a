// The end of a terminal's text, for those who read it without a terminal of their own.
import type { IBufferLine } from '@xterm/headless';
import { CURSOR, type Excerpt, type ExcerptStyle } from '../types';
import type { Cell, Emulator } from './emulator';
import { PLAIN, styleOf } from './pen';

/** With colours and styles, but no sequence that moves the cursor. */
function styledText(row: IBufferLine, cols: number, cell: Cell): string {
  let end = Math.min(cols, row.length);
  while (end > 0 && row.getCell(end - 1, cell)?.getCode() === 0) end--;
  const parts: string[] = [];
  let style = PLAIN;
  for (let x = 0; x < end; x += cell.getWidth() || 1) {
    row.getCell(x, cell);
    const next = styleOf(cell);
    parts.push(next === style ? '' : next, cell.getChars() || ' ');
    style = next;
  }
  return parts.join('') + (style === PLAIN ? '' : PLAIN);
}

export function excerptOf(emulator: Emulator, count: number, style: ExcerptStyle): Excerpt {
  const { cols } = emulator;
  const buffer = emulator.buffer.active;
  const top = style.screenOnly ? buffer.baseY : 0;
  const cell = buffer.getNullCell() as Cell;
  const textOf = (row: IBufferLine, y: number) => {
    if (!style.cursor || y !== buffer.baseY + buffer.cursorY) return row.translateToString(true, 0, cols);
    return row.translateToString(false, 0, buffer.cursorX) + CURSOR + row.translateToString(true, buffer.cursorX, cols);
  };
  const lines: string[] = [];
  let [line, isBlank] = ['', true];
  let y = buffer.length - 1;
  for (; y >= top && lines.length < count; y--) {
    const row = buffer.getLine(y);
    if (!row) continue;
    const text = textOf(row, y);
    line = (style.styled ? styledText(row, cols, cell) : text) + line;
    isBlank &&= text.trim() === '';
    if (row.isWrapped && y > top && !style.asRows) continue;
    if (!isBlank) lines.push(line.trimEnd());
    line = '';
  }
  return { text: lines.reverse().join('\n'), truncated: y >= top };
}
