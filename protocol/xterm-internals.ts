// The private parts of xterm that are used both by the window and by the keeper (the process that holds the terminals).
// xterm's version is pinned, and tests fail if any of these parts changes.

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

/** Inserts rows above the scrollback, and returns how many it inserted. If not all fit, the last ones are kept. */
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
