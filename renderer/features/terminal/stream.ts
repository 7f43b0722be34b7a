import type { Terminal } from '@xterm/xterm';
import { codeOf, messageOf } from '../../../protocol/errors';
import { ACK_STEP_CHARS } from '../../../protocol/limits';
import type { ScrollbackLimit } from '../../../protocol/scrollback-limit';
import type { TerminalSnapshot } from '../../../protocol/terminal';
import { reportFailure } from '../../ui/state';
import { type Machine, perMachine } from '../machine/machine';
import type { Size } from '../navigation/visible-panes';
import { Backfill } from './backfill';

// The sequence that resets a terminal. It is written in place of a call to `reset()`, so that it takes effect after
// output that is still to be parsed. It abandons a half-received sequence, and resets the terminal, the cursor's
// visibility and the colours.
const RESET = '\x18\x1bc\x1b[?25h\x1b]104\x07\x1b]110\x07\x1b]111\x07\x1b]112\x07';

/** The terminals that have had a snapshot. A new terminal skips the reset, which costs as much as creating it did. */
const used = new WeakSet<Terminal>();

/** The old scrollback is loaded after this delay, so that switching quickly through panes draws only their screens. */
const BACKFILL_DELAY_MS = 150;

/** By pane id, the top line of each pane that was scrolled up when it left the screen. */
const scrollPositionsOf = perMachine(() => new Map<string, number>());

const sameSize = (a: Size, b: Size): boolean => a.cols === b.cols && a.rows === b.rows;

/**
 * Connects a terminal on screen to its copy in the keeper (the process that holds the terminals): snapshots, output,
 * flow control and size.
 */
export class Stream {
  private readonly closing = new AbortController();
  /** False until the first snapshot arrives. Any output before that belongs to an earlier attachment. */
  private started = false;
  /**
   * Whether the snapshot has been parsed. Its rows are drawn for the keeper's width, so a resize has to wait until
   * then.
   */
  private isParsed = false;
  /** Loads the old scrollback of the latest snapshot. */
  private backfill: Backfill | undefined;
  /**
   * False until the snapshot is parsed and the saved scroll position is restored. Before that, the position is not
   * saved.
   */
  private isInPlace = false;
  private deferredSize: Size | undefined;
  private unacknowledged = 0;
  /** True when the pane was too narrow to hold every row. The keeper still has them all. */
  private lacksRows = false;

  constructor(
    private readonly machine: Machine,
    private readonly terminal: Terminal,
    private readonly limit: ScrollbackLimit,
    private readonly pane_id: string,
    size: Size,
  ) {
    const { signal } = this.closing;
    machine.on('terminal.snapshot', (snapshot) => snapshot.pane_id === pane_id && this.replace(snapshot), signal);
    machine.on('terminal.output', (output) => output.pane_id === pane_id && this.append(output.data), signal);
    machine.client.call('terminal.attach', { pane_id, ...size }).catch((error) => {
      // A pane may close just as it comes on screen, as that of a quick set-up does.
      if (codeOf(error) !== 'not_found' && machine.connection.isOpen) reportFailure(messageOf(error));
    });
  }

  resize(size: Size): void {
    if (!this.isParsed) {
      this.deferredSize = size;
    } else if (!sameSize(size, this.terminal)) {
      const wantsSnapshot = this.lacksRows && size.cols > this.terminal.cols;
      if (!this.limit.resize(size)) this.lacksRows = true;
      this.machine.client.tell(wantsSnapshot ? 'terminal.attach' : 'terminal.resize', {
        pane_id: this.pane_id,
        ...size,
      });
    }
  }

  close(): void {
    this.closing.abort();
    this.leaveSnapshot();
    this.machine.client.tell('terminal.detach', { pane_id: this.pane_id });
  }

  private leaveSnapshot(): void {
    if (this.backfill && this.isInPlace) {
      const { viewportY, baseY } = this.terminal.buffer.active;
      if (viewportY < baseY) scrollPositionsOf(this.machine).set(this.pane_id, viewportY + this.backfill.missingRows);
      else scrollPositionsOf(this.machine).delete(this.pane_id);
    }
    this.backfill?.cancel();
    this.backfill = undefined;
    this.isInPlace = false;
  }

  /**
   * Restores the scroll position and loads the old scrollback. The terminal is hidden while it waits for the saved
   * line, so that its last screen does not flash past.
   */
  private async restoreScroll(backfill: Backfill): Promise<void> {
    const { terminal } = this;
    const line = scrollPositionsOf(this.machine).get(this.pane_id);
    if (line !== undefined && line < backfill.missingRows) {
      terminal.element?.style.setProperty('opacity', '0');
      await backfill.downTo(line);
      if (backfill !== this.backfill) return;
    }
    if (line !== undefined) terminal.scrollToLine(line - backfill.missingRows);
    terminal.element?.style.removeProperty('opacity');
    this.isInPlace = true;
    await new Promise((resolve) => setTimeout(resolve, BACKFILL_DELAY_MS));
    await backfill.downTo(0);
    if (backfill.missingRows > 0) this.lacksRows = true;
  }

  private replace({ cols, rows, data, older = [], capacity = 0, windowsPty }: TerminalSnapshot): void {
    const { terminal } = this;
    this.leaveSnapshot();
    const backfill = new Backfill(terminal, this.limit, older);
    this.backfill = backfill;
    this.lacksRows = false;
    this.isParsed = false;
    terminal.options.windowsPty = windowsPty ?? {};
    terminal.resize(cols, rows);
    this.limit.inherit(capacity);
    terminal.write(used.has(terminal) ? RESET + data : data, () => {
      if (backfill !== this.backfill) return;
      backfill.begin();
      this.resizeIfDeferred();
      void this.restoreScroll(backfill);
    });

    used.add(terminal);
    this.started = true;
  }

  private resizeIfDeferred(): void {
    const size = this.deferredSize;
    this.isParsed = true;
    this.deferredSize = undefined;
    if (size) this.resize(size);
  }

  private append(data: string): void {
    if (!this.started) return;
    this.terminal.write(data, () => {
      this.limit.expire();
      this.acknowledge(data.length);
    });
  }

  private acknowledge(chars: number): void {
    this.unacknowledged += chars;
    if (this.unacknowledged < ACK_STEP_CHARS || this.closing.signal.aborted) return;
    this.machine.client.tell('terminal.ack', { pane_id: this.pane_id, chars: this.unacknowledged });
    this.unacknowledged = 0;
  }
}
