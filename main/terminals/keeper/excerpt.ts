// The end of a terminal's text, for those who read it without a terminal of their own.
import type { IBufferLine } from '@xterm/headless';
import type { Excerpt, ExcerptStyle } from '../types';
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

export function excerptOf(emulator: Emulator, count: number, { screenOnly, asRows, styled }: ExcerptStyle): Excerpt {
  const { cols, buffer } = emulator;
  const top = screenOnly ? buffer.active.baseY : 0;
  const cell = buffer.active.getNullCell() as Cell;
  const lines: string[] = [];
  let [line, isBlank] = ['', true];
  let y = buffer.active.length - 1;
  for (; y >= top && lines.length < count; y--) {
    const row = buffer.active.getLine(y);
    const plain = row?.translateToString(true, 0, cols) ?? '';
    line = (row && styled ? styledText(row, cols, cell) : plain) + line;
    isBlank &&= plain.trim() === '';
    if (row?.isWrapped && y > top && !asRows) continue;
    if (!isBlank) lines.push(line.trimEnd());
    line = '';
  }
  return { text: lines.reverse().join('\n'), truncated: y >= top };
}
