// How many rows of scrollback an xterm may hold, in the keeper and in the window alike.
//
// xterm drops the rows over its limit at once, also when a narrower width or a lowered setting put them there.
// Here such rows get extra room, which lasts until new output would have pushed them out anyway.
import type { RowBuffer, RowList } from './xterm-internals';

/** Bounds the memory that rewrapping takes. It is enough for 10,000 lines of 160 characters in 6 columns. */
const MAX_ROWS = 300_000;

interface Size {
  cols: number;
  rows: number;
}

/** What the headless and the visible xterm have in common. */
interface Xterm extends Size {
  buffer: { onBufferChange(listener: () => void): unknown };
  resize(cols: number, rows: number): void;
}

interface Core {
  buffers: { normal: RowBuffer };
  optionsService: { rawOptions: { scrollback: number } };
}

const coreOf = (terminal: Xterm) => (terminal as Xterm & { _core: Core })._core;

/** Setting `options.scrollback` would also reset the scroll region of the program that is running. */
function setCapacity(terminal: Xterm, capacity: number): void {
  const { buffers, optionsService } = coreOf(terminal);
  const buffer = buffers.normal;
  const maxLength = capacity + terminal.rows;
  const excess = buffer.lines.length - maxLength;
  if (excess > 0) {
    buffer.lines.trimStart(excess);
    for (const row of ['ybase', 'ydisp', 'savedY'] as const) buffer[row] = Math.max(0, buffer[row] - excess);
  }
  buffer.lines.maxLength = maxLength;
  optionsService.rawOptions.scrollback = capacity;
}

/** An upper bound. A wide character that does not fit leaves the last column empty. */
function rowsAddedBy(terminal: Xterm, { cols, rows }: Size): number {
  const { lines } = coreOf(terminal).buffers.normal;
  let added = Math.max(0, terminal.rows - rows);
  if (cols >= terminal.cols) return added;
  for (let y = 0; y < lines.length; y++) {
    // Rows that were compressed are all represented by one shared blank row, which needs no counting.
    if (y > 0 && lines.get(y) === lines.get(y - 1)) continue;
    const continues = y + 1 < lines.length && lines.get(y + 1).isWrapped;
    added += Math.floor((continues ? terminal.cols : lines.get(y).getTrimmedLength()) / Math.max(1, cols - 1));
  }
  return added;
}

export class ScrollbackLimit {
  /** Temporary room above the limit, oldest first. Each entry expires when `pushedOut` reaches its `until`. */
  private extras: { rows: number; until: number }[] = [];
  /** How many rows have left at the top. */
  private pushedOut = 0;
  private followed: RowList | undefined;

  constructor(
    private readonly terminal: Xterm,
    private limit: number,
  ) {
    this.apply();
    this.follow();
    terminal.buffer.onBufferChange(() => this.follow());
  }

  /** How many more rows rewrapping may add. */
  get spareRows(): number {
    return MAX_ROWS - this.capacity;
  }

  get capacity(): number {
    return this.extras.reduce((total, { rows }) => total + rows, this.limit);
  }

  setLimit(limit: number): void {
    this.changeExtraRoom(this.limit - limit);
    this.limit = limit;
    this.apply();
  }

  /** Starts afresh from the capacity of another emulator, whose rows this one is about to be given. */
  inherit(capacity: number): void {
    const { limit } = this;
    this.extras = [];
    this.limit = capacity;
    this.setLimit(limit);
  }

  /** Adds temporary room for the extra rows that came from rewrapping lines outside this emulator. */
  makeRoom(rows: number): void {
    if (rows <= 0) return;
    this.changeExtraRoom(rows);
    this.apply();
  }

  /**
   * Resizes the terminal, and keeps the same number of free scrollback rows. Returns false if the new size is so narrow
   * that old rows had to be dropped.
   */
  resize(size: Size): boolean {
    const { terminal } = this;
    const buffer = coreOf(terminal).buffers.normal;
    const [used, pushedOut] = [buffer.ybase, this.pushedOut];
    const room = Math.min(rowsAddedBy(terminal, size), Math.max(this.spareRows, terminal.rows));
    setCapacity(terminal, this.capacity + room);
    terminal.resize(size.cols, size.rows);
    this.changeExtraRoom(buffer.ybase - used);
    this.apply();
    return this.pushedOut === pushedOut;
  }

  /** Gives up the extra room that has ended. Not to be called while xterm parses. */
  expire(): void {
    const { extras, pushedOut } = this;
    if (!extras[0] || extras[0].until > pushedOut) return;
    this.extras = extras.filter(({ until }) => until > pushedOut);
    this.apply();
    // The rows that `apply` has just trimmed must not bring the remaining entries closer to expiry. Only new output
    // does.
    this.pushedOut = pushedOut;
  }

  private changeExtraRoom(rows: number): void {
    const { extras } = this;
    if (rows > 0) extras.push({ rows, until: Math.max(this.pushedOut + this.limit + 1, extras.at(-1)?.until ?? 0) });
    for (let owed = -rows, last = extras.at(-1); owed > 0 && last; last = extras.at(-1)) {
      const returned = Math.min(owed, last.rows);
      owed -= returned;
      last.rows -= returned;
      if (last.rows === 0) extras.pop();
    }
  }

  private apply(): void {
    setCapacity(this.terminal, this.capacity);
  }

  /** A full reset makes a new list of rows. */
  private follow(): void {
    const { lines } = coreOf(this.terminal).buffers.normal;
    if (lines === this.followed) return;
    this.followed = lines;
    lines.onTrim((count) => {
      this.pushedOut += count;
    });
  }
}
