// The row at which the foreground program's output starts. Rows above it were printed by earlier programs.
// An xterm marker would not do: it is dropped when its row is erased, though the scrollback above it stays.
import type { RowList } from '../../../protocol/xterm-internals';
import type { Emulator } from './emulator';

type Change = (listener: (rows: { index: number; amount: number }) => void) => void;

const ERASE_BELOW = 0;
const ERASE_SCREEN = 2;

export class OutputStart {
  private normalRow = 0;
  private followed: RowList | undefined;
  /** How many programs have started on this alternate screen. The first may have opened it before it was noticed. */
  private alternateStarts = 0;

  constructor(private readonly emulator: Emulator) {
    this.follow();
    emulator.buffer.onBufferChange(() => {
      this.alternateStarts = 0;
      this.follow();
    });
    // Rewrapping adds rows to the last earlier line.
    emulator.onResize(() => {
      const { normal } = emulator.buffer;
      while (this.normalRow > 0 && this.normalRow < normal.length && normal.getLine(this.normalRow)?.isWrapped)
        this.normalRow++;
    });
    emulator.parser.registerCsiHandler({ final: 'J' }, ([part]) => {
      this.erased(part);
      return false;
    });
  }

  /** The first row of the foreground program's output, in the active buffer. */
  get row(): number {
    const { type, length } = this.emulator.buffer.active;
    if (type === 'normal') return this.normalRow;
    return this.alternateStarts > 1 ? length : 0;
  }

  /** Records that a new program starts here: everything printed so far belongs to earlier ones. */
  mark(): void {
    const { normal } = this.emulator.buffer;
    let row = normal.length;
    while (
      row > normal.baseY &&
      !normal
        .getLine(row - 1)
        ?.translateToString()
        .trim()
    )
      row--;
    this.normalRow = row;
    this.alternateStarts++;
  }

  private erased(part: unknown): void {
    const { type, baseY, cursorX, cursorY } = this.emulator.buffer.active;
    if (part !== ERASE_BELOW && part !== ERASE_SCREEN) return;
    const firstBlank = part === ERASE_SCREEN ? 0 : cursorY + Math.sign(cursorX);
    if (type === 'normal') this.normalRow = Math.min(this.normalRow, baseY + firstBlank);
    else if (firstBlank === 0) this.alternateStarts = 0;
  }

  /** Listens for changes to xterm's list of rows. Called again after a full reset, which replaces that list. */
  private follow(): void {
    const lines = this.emulator._core.buffers.normal.lines as RowList & { onInsert: Change; onDelete: Change };
    if (lines === this.followed) return;
    this.followed = lines;
    this.normalRow = 0;
    lines.onTrim((count) => {
      this.normalRow = Math.max(0, this.normalRow - count);
    });
    lines.onInsert(({ index, amount }) => {
      if (index < this.normalRow) this.normalRow += amount;
    });
    lines.onDelete(({ index, amount }) => {
      if (index < this.normalRow) this.normalRow = Math.max(index, this.normalRow - amount);
    });
  }
}
