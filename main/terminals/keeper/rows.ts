// Serializes a buffer's rows into the text and escape sequences that would draw them.
// xterm's serialize addon is not used: it loses links, bold after dim, and coloured rows at the bottom.
import type { IBuffer, IBufferLine } from '@xterm/headless';
import type { Cell, Emulator } from './emulator';
import { linkOf, NO_LINK, PLAIN, styleOf } from './pen';

const ERASE_ONE = '\x1b[X';
const column = (x: number) => `\x1b[${x + 1}G`;

/** How many cells there are before those that were never written or coloured. */
function usedWidth(line: IBufferLine, cols: number, cell: Cell): number {
  let width = Math.min(cols, line.length);
  while (width > 0 && line.getCell(width - 1, cell) && cell.getCode() === 0 && cell.isBgDefault()) width--;
  return width;
}

/** Starts in the first column of a blank row with a plain pen, and leaves the pen plain. */
function drawRow(emulator: Emulator, line: IBufferLine, cell: Cell): string {
  const { cols } = emulator;
  const end = usedWidth(line, cols, cell);
  // Joined once: strings grown by a character at a time keep the garbage collector busy for longer than all the rest.
  const out: string[] = [];
  let [style, link, fg, bg] = [PLAIN, NO_LINK, 0, 0];
  for (let x = 0; x < end; ) {
    line.getCell(x, cell);
    if (cell.fg !== fg || cell.bg !== bg || cell.hasExtendedAttrs()) {
      const [nextStyle, nextLink] = [styleOf(cell), linkOf(emulator, cell)];
      if (nextStyle !== style) out.push(nextStyle);
      if (nextLink !== link) out.push(nextLink);
      [style, link, fg, bg] = [nextStyle, nextLink, cell.fg, cell.bg];
    }
    const chars = cell.getChars();
    const width = cell.getWidth() || 1;
    if (chars && x + width <= cols) {
      // Moving the cursor first keeps an emoji or a grapheme cluster from merging with the previous character.
      out.push(chars.length > 1 ? column(x) + chars : chars);
      x += width;
      continue;
    }
    const start = x++;
    while (x < end && line.getCell(x, cell) && cell.getCode() === 0 && cell.bg === bg) x++;
    out.push(style === PLAIN ? '' : `\x1b[${x - start}X`, column(x));
  }
  return out.join('') + (style === PLAIN ? '' : PLAIN) + (link === NO_LINK ? '' : NO_LINK);
}

/** Only printing past the edge marks the next row as a continuation; this prints there, and then erases it. */
function wrapAfter({ cols }: Emulator, line: IBufferLine, cell: Cell): string {
  const endsInWideCharacter = line.getCell(cols - 2, cell)?.getWidth() === 2;
  line.getCell(cols - 1, cell);
  if (endsInWideCharacter || (cell.getCode() !== 0 && cell.getWidth() < 2)) return `${PLAIN} \r${ERASE_ONE}`;
  const lastColumn = column(cols - 1);
  return `${lastColumn}  \r${ERASE_ONE}\x1b[A${lastColumn}${styleOf(cell)}${ERASE_ONE}${PLAIN}\r\x1b[B`;
}

export function serializeRows(emulator: Emulator, buffer: IBuffer, start: number, end = buffer.length): string {
  const cell = buffer.getNullCell() as Cell;
  const parts: string[] = [];
  let above: IBufferLine | undefined;
  for (let y = start; y < end; y++) {
    const line = buffer.getLine(y);
    if (!line) break;
    if (above) parts.push(line.isWrapped ? wrapAfter(emulator, above, cell) : '\r\n');
    parts.push(drawRow(emulator, line, cell));
    above = line;
  }
  return parts.join('');
}

/** Leaves out the blank rows at the bottom. */
export function serializeText(emulator: Emulator, buffer: IBuffer, start: number): string {
  const isBlank = (y: number) => !buffer.getLine(y)?.translateToString(true).trim();
  let end = buffer.length;
  while (end > start && isBlank(end - 1)) end--;
  return serializeRows(emulator, buffer, start, end);
}
