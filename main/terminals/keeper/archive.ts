// Compresses a terminal's old scrollback into packs of rows. A row takes 2 kB in xterm, and about 30 bytes in a pack.
//
// In xterm, each packed row is replaced by a shared blank placeholder, so xterm still counts it. When xterm trims
// placeholders (at the scrollback limit, or when a program clears the scrollback), the packs are trimmed to match.
import type { IBufferLine } from '@xterm/headless';
import { ScrollbackLimit } from '../../../protocol/scrollback-limit';
import type { Pack } from '../../../protocol/terminal';
import { prependRows, type RowList } from '../../../protocol/xterm-internals';
import { pack, unpack } from '../packing';
import { type BufferState, createEmulator, type Emulator } from './emulator';
import { serializeRows } from './rows';

/**
 * Both the number of rows in a pack, and the number of recent lines that stay unpacked. It is enough to fill the
 * tallest window that a resize can make.
 */
const PACK_ROWS = 500;

export class Archive {
  /** How many rows at the top of the emulator are placeholders. */
  rows = 0;
  private packs: Pack[] = [];
  private followed: RowList | undefined;

  constructor(
    private readonly emulator: Emulator,
    saved: Pack[],
    private readonly packRows = PACK_ROWS,
  ) {
    this.follow();
    emulator.buffer.onBufferChange(() => this.follow());
    emulator.onResize(() => this.keepOffScreen());
    this.restore(saved);
  }

  /** Packs the oldest rows that are left, in a few milliseconds. False when there were too few. */
  packSome(): boolean {
    const { emulator, rows: start } = this;
    const { lines } = this.buffer;
    const limit = this.startOfRecentLines();
    let end = start + this.packRows;
    if (end > limit) return false;
    while (lines.get(end).isWrapped) end++;
    const deflated = pack(`${serializeRows(emulator, emulator.buffer.normal, start, end)}\r\n`);
    this.packs.push({ cols: emulator.cols, rows: end - start, deflated });
    const placeholder = this.buffer.getBlankLine();
    for (; this.rows < end; this.rows++) lines.set(this.rows, placeholder);
    return true;
  }

  packAll(): Pack[] {
    while (this.packSome());
    return this.packs.map((each) => ({ ...each }));
  }

  /** The packed rows at the terminal's present width, newest first. Skips packs that start above `firstRow`. */
  *upwards(firstRow = 0): Generator<IBufferLine> {
    let start = this.rows;
    for (const { cols, rows, deflated } of [...this.packs].reverse()) {
      start -= rows;
      if (firstRow > 0 && start < firstRow) return;
      // This scrollback size drops the pack's rows that were trimmed, and keeps the rest plus the cursor's row.
      const scratch = createEmulator({ cols, rows: 2 }, rows - 1);
      scratch._core._inputHandler.parse(unpack(deflated));
      new ScrollbackLimit(scratch, rows - 1).resize({ cols: this.emulator.cols, rows: 2 });
      const { normal } = scratch.buffer;
      const unpacked = Array.from({ length: normal.baseY + normal.cursorY }, (_, y) => normal.getLine(y) ?? []).flat();
      scratch.dispose();
      yield* unpacked.reverse();
    }
  }

  private get buffer(): BufferState {
    return this.emulator._core.buffers.normal;
  }

  private startOfRecentLines(): number {
    const { lines, ybase } = this.buffer;
    let y = ybase;
    for (let count = 0; count < this.packRows && y > this.rows; ) if (!lines.get(--y).isWrapped) count++;
    return y;
  }

  /** Listens for trimming of xterm's list of rows. Called again after a full reset, which replaces that list. */
  private follow(): void {
    const { lines } = this.buffer;
    if (lines === this.followed) return;
    this.followed = lines;
    this.trim(this.rows);
    lines.onTrim((count) => this.trim(count));
    const recycle = lines.recycle.bind(lines);
    lines.recycle = () => {
      if (this.rows > 0) lines.set(0, this.buffer.getBlankLine());
      return recycle();
    };
  }

  private trim(count: number): void {
    if (this.packs.length === 0) return;
    this.rows = Math.max(0, this.rows - count);
    if (this.rows === 0) this.packs = [];
    let excess = count;
    while (this.packs[0] && this.packs[0].rows <= excess) excess -= this.packs.shift()?.rows ?? 0;
    if (this.packs[0]) this.packs[0].rows -= excess;
  }

  /** A terminal that grows repeatedly can pull placeholders onto the screen. They are replaced by real blank rows. */
  private keepOffScreen(): void {
    const { lines, ybase } = this.buffer;
    while (this.rows > ybase) lines.set(--this.rows, this.buffer.getBlankLine());
    this.trim(0);
  }

  private restore(saved: Pack[]): void {
    this.packs = saved.map((each) => ({ ...each }));
    this.rows = saved.reduce((total, { rows }) => total + rows, 0);
    const placeholders = Array(Math.min(this.rows, this.buffer.lines.maxLength)).fill(this.buffer.getBlankLine());
    this.trim(this.rows - prependRows(this.buffer, placeholders));
  }
}
