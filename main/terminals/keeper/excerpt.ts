// Reads a terminal's last lines as text, for `codemux read` and other readers that have no terminal emulator.
import type { IBufferLine } from '@xterm/headless';
import { CURSOR, type Excerpt, type ExcerptStyle } from '../types';
import type { Archive } from './archive';
import type { Cell, Emulator } from './emulator';
import { PLAIN, styleOf } from './pen';

/** A row's text with its colours and styles, but no sequence that moves the cursor. */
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

/** Yields the rows from the bottom up. The cursor's row comes with the cursor's column. */
function* rowsOf(
  emulator: Emulator,
  archive: Archive,
  { screenOnly }: ExcerptStyle,
  firstRow: number,
): Generator<[IBufferLine, number?]> {
  const buffer = emulator.buffer.active;
  const hasScrollback = buffer.type === 'normal' && !screenOnly;
  for (let y = buffer.length - 1; y >= Math.max(firstRow, hasScrollback ? archive.rows : buffer.baseY); y--) {
    const row = buffer.getLine(y);
    if (row) yield y === buffer.baseY + buffer.cursorY ? [row, buffer.cursorX] : [row];
  }
  if (hasScrollback) for (const row of archive.upwards(firstRow)) yield [row];
}

/** A line that starts above `firstRow` is left out whole. */
export function excerptOf(
  emulator: Emulator,
  archive: Archive,
  count: number,
  style: ExcerptStyle,
  firstRow = 0,
): Excerpt {
  const { cols } = emulator;
  const cell = emulator.buffer.active.getNullCell() as Cell;
  const textOf = (row: IBufferLine, cursorX?: number) => {
    if (!style.cursor || cursorX === undefined) return row.translateToString(true, 0, cols);
    return row.translateToString(false, 0, cursorX) + CURSOR + row.translateToString(true, cursorX, cols);
  };
  const lines: string[] = [];
  const rows = rowsOf(emulator, archive, style, firstRow);
  let [line, isBlank] = ['', true];
  let next = rows.next();
  while (!next.done && lines.length < count) {
    const [row, cursorX] = next.value;
    next = rows.next();
    const text = textOf(row, cursorX);
    line = (style.styled ? styledText(row, cols, cell) : text) + line;
    isBlank &&= text.trim() === '';
    if (row.isWrapped && (!next.done || firstRow > 0) && !style.asRows) continue;
    if (!isBlank) lines.push(line.trimEnd());
    line = '';
  }
  return { text: lines.reverse().join('\n'), truncated: !next.done };
}
