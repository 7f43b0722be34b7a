// Keeps a terminal's `TerminalInfo` up to date, and sends its changes. The foreground process is checked only after
// output or Enter, so an idle terminal costs nothing.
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

const CHECK_INTERVAL_MS = 100;
/** A command such as `sleep` prints nothing when it takes the foreground, and may be slow to get there. */
const CHECKS_AFTER_ENTER_MS = READS_ARE_LIVE ? [50, 400, 1500] : [400];
/** Reports and titles wait this long for a slow `ps`, and then go out with the foreground as last seen. */
const CHECK_TIME_LIMIT_MS = 1000;
/** A system shutdown signals every process. Reporting such an exit is delayed, so that the keeper gets its own signal first. */
const SHUTDOWN_GRACE_MS = 500;
const SHUTDOWN_SIGNALS = [constants.signals.SIGHUP, constants.signals.SIGTERM];
/** Each report event makes the app save. After this many, further reports are merged into one event at the next check. */
const MAX_REPORTS_BETWEEN_CHECKS = 10;
const KITTY_ENTER = '\x1b[13';

export class Observer {
  /** The state that was last sent to the app. */
  info: TerminalInfo;
  /** What the program has set by escape sequences. It is sent with the next check. */
  private readonly setByProgram: Pick<TerminalInfo, 'title' | 'progress' | 'notifiedAt'> = { title: '' };
  private readonly finder: ForegroundFinder;
  /** A report or a title has to go out with the process that sent it, so it waits for a check that is under way. */
  private readonly steps = new OrderedSteps();
  private isStopped = false;
  private outputSinceCheck = false;
  private reportsSinceCheck = 0;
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
    this.checkAfterEnter();
  }

  /** Checks the foreground at once, at intervals while output lasts, and once more a full interval after its end. */
  sawOutput(): void {
    this.outputSinceCheck = true;
    if (!this.outputTimer) this.followOutput();
  }

  sawInput(data: Buffer): void {
    if (!this.pty.running || !['\r', '\n', KITTY_ENTER].some((enter) => data.includes(enter))) return;
    // Send the current title now, before the program replaces it in response to Enter.
    void this.flush();
    this.checkAfterEnter();
  }

  /** Sends the title and the reports that would otherwise wait for the next check. */
  flush(): Promise<void> {
    this.inOrder(() => this.change({}));
    return this.steps.done;
  }

  setTitle(title: string): void {
    this.inOrder(() => {
      this.setByProgram.title = asTitle(title);
    });
  }

  setProgress(shown: boolean): void {
    this.inOrder(() => {
      this.setByProgram.progress = shown;
    });
  }

  setNotifiedAt(at: number): void {
    this.inOrder(() => {
      this.setByProgram.notifiedAt = at;
    });
  }

  reported(report: Report): void {
    this.afterCheck(false, () => this.addReport(report));
  }

  /** Checks the foreground process now, and resolves once `info` has the result. */
  checkNow(): Promise<void> {
    if (this.pty.running) this.afterCheck(true, () => this.change(this.finder.latest));
    return this.steps.done;
  }

  exited(exit: Exit): void {
    this.inOrder(() => this.announceExit(exit));
  }

  private addReport(report: Report): void {
    const seen = this.finder.latest;
    const { serial, records, owner: earlier } = this.info.reports;
    const owner = seen.foreground && { pid: seen.foreground.pid, started: seen.foreground.started };
    const isOrphaned = earlier && owner && !isSameProcess(earlier, owner) && !isAlive(earlier);
    const reports = { serial: serial + 1, records: applyReport(isOrphaned ? [] : records, report), owner };
    this.info = { ...this.info, ...seen, ...this.setByProgram, reports };
    if (++this.reportsSinceCheck <= MAX_REPORTS_BETWEEN_CHECKS) this.onEvent({ type: 'reported', terminal: this.info });
  }

  private announceExit(exit: Exit): void {
    this.dispose();
    const announce = () => this.change({ exit, foreground: null, cwd: null });
    // A process that catches a signal conventionally exits with 128 plus the signal's number.
    if (SHUTDOWN_SIGNALS.includes(exit.signal ?? exit.code - 128))
      this.timers = [setTimeout(announce, SHUTDOWN_GRACE_MS)];
    else announce();
  }

  dispose(): void {
    this.isStopped = true;
    for (const timer of [this.outputTimer, ...this.timers]) clearTimeout(timer);
  }

  private followOutput(): void {
    this.outputTimer = this.outputSinceCheck ? setTimeout(() => this.followOutput(), CHECK_INTERVAL_MS) : undefined;
    this.outputSinceCheck = false;
    this.afterCheck(false, () => this.change(this.finder.latest));
  }

  private inOrder(step: () => void, after?: Promise<unknown>): void {
    this.steps.add(() => this.isStopped || step(), after);
  }

  private afterCheck(always: boolean, step: () => void): void {
    const check = this.finder.check(always);
    this.inOrder(step, check && Promise.race([check, sleep(CHECK_TIME_LIMIT_MS, null, { ref: false })]));
    // If the check outlasted its time limit, send its result when it does arrive.
    void check?.then(() => this.inOrder(() => this.change(this.finder.latest)));
  }

  private checkAfterEnter(): void {
    for (const timer of this.timers) clearTimeout(timer);
    this.timers = CHECKS_AFTER_ENTER_MS.map((delay) => setTimeout(() => this.checkNow(), delay));
  }

  private change(facts: Partial<TerminalInfo>): void {
    if (this.reportsSinceCheck > MAX_REPORTS_BETWEEN_CHECKS) this.onEvent({ type: 'reported', terminal: this.info });
    this.reportsSinceCheck = 0;
    // On Windows the pid comes a moment after the spawn.
    const info = { ...this.info, pid: this.pty.pid, ...this.setByProgram, ...facts };
    if (isDeepStrictEqual(info, this.info)) return;
    this.info = info;
    this.onEvent({ type: 'changed', terminal: info });
  }
}
