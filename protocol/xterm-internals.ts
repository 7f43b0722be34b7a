// What both emulators do through xterm's private parts. Its version is pinned, and tests fail when any of these moves.

export interface Row {
  isWrapped: boolean;
  /** Three numbers a cell: its character and width, its foreground, and its background. */
  _data: Uint32Array;
  _extendedAttrs: Record<number, { urlId: number }>;
  _cacheValid: boolean;
  getTrimmedLength(): number;
}

export interface RowList {
  length: number;
  maxLength: number;
  get(y: number): Row;
  set(y: number, row: Row): void;
  /** Takes the top row of a full list for use at the bottom. */
  recycle(): Row;
  trimStart(count: number): void;
  onTrim(listener: (count: number) => void): { dispose(): void };
  onInsertEmitter: { fire(insertion: { index: number; amount: number }): void };
}

export interface RowBuffer {
  lines: RowList;
  x: number;
  y: number;
  /** The top row of the screen, and of the part that is scrolled to. */
  ybase: number;
  ydisp: number;
  savedY: number;
  getBlankLine(): Row;
}

/** Puts rows above the scrollback, as many of the last ones as there is room for. Tells how many. */
export function prependRows(buffer: RowBuffer, older: Row[]): number {
  const { lines } = buffer;
  const amount = Math.min(older.length, lines.maxLength - lines.length);
  const all = older.slice(older.length - amount).concat(Array.from({ length: lines.length }, (_, y) => lines.get(y)));
  lines.length = all.length;
  for (const [y, row] of all.entries()) lines.set(y, row);
  buffer.ybase += amount;
  buffer.ydisp += amount;
  buffer.savedY += amount;
  lines.onInsertEmitter.fire({ index: 0, amount });
  return amount;
}
