// Reads the text around one cell of a terminal, across the rows that a long path wraps over.
import type { IBuffer } from '@xterm/xterm';

export interface Cell {
  x: number;
  y: number;
  width: number;
}

/** How many rows are read above the cell, and below. */
const MAX_ROWS = 4;
/** A program that wraps its own text leaves a margin. A row that ends within this many cells of the edge may go on. */
const MAX_MARGIN = 10;
/** The indentation and the borders that such a program draws around its text. */
const MARGIN = /^[ │┃║▌]$/;

function cellsOf(buffer: IBuffer, y: number, cols: number): (Cell & { chars: string })[] {
  const row = buffer.getLine(y);
  const cells = Array.from({ length: cols }, (_, x) => {
    const cell = row?.getCell(x);
    return { x, y, width: cell?.getWidth() ?? 0, chars: cell?.getChars() ?? '' };
  });
  // A wide character that does not fit leaves the row's last cell unwritten. That cell is no space.
  if (cells.at(-1)?.chars === '') cells.pop();
  return cells.filter(({ width }) => width > 0).map((cell) => ({ ...cell, chars: cell.chars || ' ' }));
}

/**
 * `cells` has the cell of each character in `text`. `joints` are the offsets at which two rows were joined because the
 * program seems to have wrapped the line itself. Those rows may really be separate lines.
 */
export function textAround(buffer: IBuffer, y: number, cols: number) {
  const read = { text: '', cells: [] as Cell[], joints: [] as number[] };
  const isText = ({ chars }: { chars: string }) => !MARGIN.test(chars);
  for (let row = Math.max(0, y - MAX_ROWS); row <= y + MAX_ROWS; row++) {
    const all = cellsOf(buffer, row, cols);
    const goesOn = !!buffer.getLine(row + 1)?.isWrapped;
    const first = buffer.getLine(row)?.isWrapped ? 0 : all.findIndex(isText);
    const kept = all.slice(Math.max(0, first), goesOn ? undefined : all.findLastIndex(isText) + 1);
    for (const { chars, ...cell } of kept) {
      read.text += chars;
      read.cells.push(...Array<Cell>(chars.length).fill(cell));
    }
    if (goesOn) continue;
    if ((kept.at(-1)?.x ?? -Infinity) >= cols - 1 - MAX_MARGIN) read.joints.push(read.text.length);
    else {
      read.text += '\n';
      read.cells.push({ x: cols, y: row, width: 0 });
    }
  }
  return read;
}
