// What is known of a terminal, and when to look again. A quiet terminal is never looked at.
import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { asTitle } from '../../../protocol/text';
import { isAlive, isSameProcess, READS_ARE_LIVE } from '../../system/processes';
import { applyReport, type Report } from '../program-status';
import type { Launch, TerminalInfo } from '../types';
import type { KeeperEvent } from '../wire';
import { ForegroundFinder } from './foreground';
import { OrderedSteps } from './ordered-steps';
import type { Exit, Pty } from './pty';

const LOOK_INTERVAL_MS = 100;
/** A command such as `sleep` prints nothing when it takes the foreground, and may be slow to get there. */
const LOOKS_AFTER_ENTER_MS = READS_ARE_LIVE ? [50, 400, 1500] : [400];
/** Reports and titles wait this long for a slow `ps`, and then go out with the foreground as last seen. */
const LOOK_PATIENCE_MS = 1000;
/** A shutdown signals every process. This waits for the keeper's turn, so that it is not taken for the user's exit. */
const SHUTDOWN_GRACE_MS = 500;
const SHUTDOWN_SIGNALS = [constants.signals.SIGHUP, constants.signals.SIGTERM];
/** Each event carries all records and costs the app a save. Past this many, the rest go as one with the next look. */
const REPORTS_BETWEEN_LOOKS = 10;
const KITTY_ENTER = '\x1b[13';

export class Observer {
  /** As last sent. */
  info: TerminalInfo;
  /** What the program has said of itself, which goes out with the next look. */
  private readonly told: Pick<TerminalInfo, 'title' | 'progress'> = { title: '' };
  private readonly finder: ForegroundFinder;
  /** A report or a title has to go out with the process that sent it, so it waits for a look that is under way. */
  private readonly steps = new OrderedSteps();
  private isStopped = false;
  private outputSinceLook = false;
  private reportsSinceLook = 0;
  private outputTimer: NodeJS.Timeout | undefined;
  private timers: NodeJS.Timeout[] = [];

  constructor(
    id: string,
    launch: Launch,
    private readonly pty: Pty,
    private readonly onEvent: (event: KeeperEvent) => void,
  ) {
    this.finder = new ForegroundFinder(pty, launch);
    const reports = { serial: 0, records: [], owner: null };
    this.info = { id, pid: pty.pid, shell: launch.shell, exit: null, title: '', reports, ...this.finder.latest };
    this.lookAfterEnter();
  }

  /** Looks at once, at intervals while output lasts, and once more a full interval after its end. */
  sawOutput(): void {
    this.outputSinceLook = true;
    if (!this.outputTimer) this.followOutput();
  }

  sawInput(data: Buffer): void {
    if (!this.pty.running || !['\r', '\n', KITTY_ENTER].some((enter) => data.includes(enter))) return;
    // The title so far goes out now, or the one that Enter leads to could hide it.
    this.inOrder(() => this.change({}));
    this.lookAfterEnter();
  }

  titled(title: string): void {
    this.inOrder(() => {
      this.told.title = asTitle(title);
    });
  }

  progressed(shown: boolean): void {
    this.inOrder(() => {
      this.told.progress = shown;
    });
  }

  reported(report: Report): void {
    this.afterLook(false, () => this.addReport(report));
  }

  /** Resolves once `info` has what was seen. */
  lookNow(): Promise<void> {
    if (this.pty.running) this.afterLook(true, () => this.change(this.finder.latest));
    return this.steps.done;
  }

  exited(exit: Exit): void {
    this.inOrder(() => this.announceExit(exit));
  }

  private addReport(report: Report): void {
    const sight = this.finder.latest;
    const { serial, records, owner: earlier } = this.info.reports;
    const owner = sight.foreground && { pid: sight.foreground.pid, started: sight.foreground.started };
    const isOrphaned = earlier && owner && !isSameProcess(earlier, owner) && !isAlive(earlier);
    const reports = { serial: serial + 1, records: applyReport(isOrphaned ? [] : records, report), owner };
    this.info = { ...this.info, ...sight, ...this.told, reports };
    if (++this.reportsSinceLook <= REPORTS_BETWEEN_LOOKS) this.onEvent({ type: 'reported', terminal: this.info });
  }

  private announceExit(exit: Exit): void {
    this.dispose();
    const announce = () => this.change({ exit, foreground: null, cwd: null });
    // A process that catches a signal exits, by custom, with 128 more than its number.
    if (SHUTDOWN_SIGNALS.includes(exit.signal ?? exit.code - 128))
      this.timers = [setTimeout(announce, SHUTDOWN_GRACE_MS)];
    else announce();
  }

  dispose(): void {
    this.isStopped = true;
    for (const timer of [this.outputTimer, ...this.timers]) clearTimeout(timer);
  }

  private followOutput(): void {
    this.outputTimer = this.outputSinceLook ? setTimeout(() => this.followOutput(), LOOK_INTERVAL_MS) : undefined;
    this.outputSinceLook = false;
    this.afterLook(false, () => this.change(this.finder.latest));
  }

  private inOrder(step: () => void, after?: Promise<unknown>): void {
    this.steps.add(() => this.isStopped || step(), after);
  }

  private afterLook(always: boolean, step: () => void): void {
    const look = this.finder.look(always);
    this.inOrder(step, look && Promise.race([look, sleep(LOOK_PATIENCE_MS, null, { ref: false })]));
    // For a look that took longer than the step could wait.
    void look?.then(() => this.inOrder(() => this.change(this.finder.latest)));
  }

  private lookAfterEnter(): void {
    for (const timer of this.timers) clearTimeout(timer);
    this.timers = LOOKS_AFTER_ENTER_MS.map((delay) => setTimeout(() => this.lookNow(), delay));
  }

  private change(facts: Partial<TerminalInfo>): void {
    if (this.reportsSinceLook > REPORTS_BETWEEN_LOOKS) this.onEvent({ type: 'reported', terminal: this.info });
    this.reportsSinceLook = 0;
    // On Windows the pid comes a moment after the spawn.
    const info = { ...this.info, pid: this.pty.pid, ...this.told, ...facts };
    if (isDeepStrictEqual(info, this.info)) return;
    this.info = info;
    this.onEvent({ type: 'changed', terminal: info });
  }
}
