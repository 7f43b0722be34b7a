// Inserts a snapshot's older scrollback above the rows that are already shown, while the terminal is in use. It works
// one pack (a compressed block of rows) at a time.
import { UnicodeGraphemesAddon } from '@xterm/addon-unicode-graphemes';
import { Terminal } from '@xterm/xterm';
import { limitCostOfOutput } from '../../../protocol/output-limits';
import { printPlainTextQuickly } from '../../../protocol/plain-printing';
import { ScrollbackLimit } from '../../../protocol/scrollback-limit';
import { EMULATOR_OPTIONS, type Pack } from '../../../protocol/terminal';
import { prependRows, type Row, type RowBuffer } from '../../../protocol/xterm-internals';

interface Core {
  buffers: { normal: RowBuffer };
  _bufferService: { _onScroll: { fire(top: number): void } };
  _inputHandler: { parse(data: string): void; _onCursorMove: { fire(): void } };
  _oscLinkService: { getLinkData(id: number): object | undefined; registerLink(link: object): number };
  _selectionService: { _handleTrim(count: number): void; refresh(): void };
}

const coreOf = (terminal: Terminal) => (terminal as Terminal & { _core: Core })._core;

async function inflate(deflated: string): Promise<string> {
  const binary = atob(deflated);
  const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream('deflate'))).text();
}

/** Parses a pack in a hidden terminal, and returns its rows wrapped to the width of `terminal`. */
function rowsFor(terminal: Terminal, pack: Pack, output: string): Row[] {
  // The hidden terminal keeps only the pack's last `pack.rows` rows, plus the cursor's row below them.
  const scratch = new Terminal({ ...EMULATOR_OPTIONS, cols: pack.cols, rows: 2, scrollback: pack.rows - 1 });
  scratch.loadAddon(new UnicodeGraphemesAddon());
  printPlainTextQuickly(scratch);
  limitCostOfOutput(scratch);
  const { _inputHandler, _oscLinkService: links, buffers } = coreOf(scratch);
  _inputHandler.parse(output);
  new ScrollbackLimit(scratch, pack.rows - 1).resize({ cols: terminal.cols, rows: 2 });
  const { lines, ybase, y } = buffers.normal;
  const rows = Array.from({ length: ybase + y }, (_, index) => lines.get(index));
  // A cell refers to its link by an id that is local to its terminal, so each link is registered again.
  for (const style of new Set(rows.flatMap((row) => Object.values(row._extendedAttrs)))) {
    const link = links.getLinkData(style.urlId);
    style.urlId = link ? coreOf(terminal)._oscLinkService.registerLink(link) : 0;
  }
  scratch.dispose();
  return rows;
}

/** Inserts rows at the top of the scrollback. Returns false if there was no room for all of them. */
function prepend(terminal: Terminal, rows: Row[]): boolean {
  const { buffers, _bufferService, _inputHandler, _selectionService } = coreOf(terminal);
  const count = prependRows(buffers.normal, rows);
  if (terminal.buffer.active.type === 'normal') {
    _selectionService._handleTrim(-count);
    _selectionService.refresh();
    _bufferService._onScroll.fire(buffers.normal.ydisp);
  }
  // These events make the search addon drop its cached rows, and count the matches again.
  _inputHandler._onCursorMove.fire();
  terminal.write('');
  return count === rows.length;
}

export class Backfill {
  private readonly packs: Pack[];
  private watchers: { dispose(): void }[] = [];

  constructor(
    private readonly terminal: Terminal,
    private readonly limit: ScrollbackLimit,
    older: Pack[],
  ) {
    this.packs = [...older];
  }

  get missingRows(): number {
    return this.packs.reduce((total, { rows }) => total + rows, 0);
  }

  /**
   * Call this as soon as the snapshot is parsed. The backfill is cancelled when a row is cleared or trimmed, because
   * all older rows would have been removed with it.
   */
  begin(): void {
    const { buffers } = coreOf(this.terminal);
    const { lines } = buffers.normal;
    this.watchers = [
      lines.onTrim(() => this.cancel()),
      // A full reset makes a new list of rows.
      this.terminal.buffer.onBufferChange(() => buffers.normal.lines !== lines && this.cancel()),
    ];
  }

  /**
   * Adds scrollback until at most `rows` rows are missing. Each pack is a separate task, so that typing is not held up.
   * In a very narrow pane, loading stops early once rewrapping has used up the spare rows.
   */
  async downTo(rows: number): Promise<void> {
    const { terminal, packs } = this;
    for (let pack = packs.at(-1); pack && this.missingRows > rows && this.limit.spareRows > 0; pack = packs.at(-1)) {
      const [output] = await Promise.all([inflate(pack.deflated), new Promise((resolve) => setTimeout(resolve))]);
      if (packs.at(-1) !== pack) continue;
      packs.pop();
      const rewrapped = rowsFor(terminal, pack, output);
      this.limit.makeRoom(rewrapped.length - pack.rows);
      if (!prepend(terminal, rewrapped)) this.cancel();
    }
  }

  cancel(): void {
    this.packs.length = 0;
    for (const watcher of this.watchers) watcher.dispose();
  }
}
