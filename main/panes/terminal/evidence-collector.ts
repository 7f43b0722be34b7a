// Collects a terminal pane's evidence for its tracker: hooks, reports, titles, the agent's files, and whether its process lives.
import { setTimeout as sleep } from 'node:timers/promises';
import { isHeadless, type Manifests } from '../../agents/manifests';
import type { FileState, Hook } from '../../agents/shared/adapter';
import { meaningOfTitle } from '../../agents/shared/titles';
import type { Translation } from '../../agents/translator';
import { type Handover, movedIn, movedOut, movedToDaemon } from '../../status/handover';
import { isBlocked } from '../../status/state';
import {
  isAlive,
  loadArgsAndEnv,
  loadOpenFiles,
  type ProcessRef,
  processInfo,
  READS_ARE_LIVE,
  refOf,
  refreshProcesses,
} from '../../system/processes';
import type { TerminalInfo, Terminals } from '../../terminals/types';
import type { Moment, Tracker } from '../evidence/tracker';
import { foregroundNow, isAtPrompt } from '../foreground';
import { AgentFiles } from './agent-files';
import type { InnerView } from './inner-view';

/**
 * When a program's exit is noticed, its last report may still be on its way from the keeper (the process that holds the
 * terminals).
 */
const LAST_REPORT_MS = 150;
const ENDED_REPORT_STATES = ['watching', 'done', 'error'];

interface Services {
  terminals: Pick<Terminals, 'get' | 'sync' | 'caughtUp'>;
  manifests: Manifests;
  launcher: { readonly loginEnvironment: Record<string, string> };
}

export class EvidenceCollector {
  private latest: TerminalInfo | undefined;
  private readonly files: AgentFiles;
  /** The process whose exit `confirmExit` is checking. */
  private exiting: ProcessRef | null = null;
  /** A late event has shown that this process, which is dead by now, left the foreground at this time. */
  private lateExit: { process: ProcessRef; at: number } | null = null;
  private awaitsLogRead = false;
  private isClosed = false;

  constructor(
    private readonly terminalId: string,
    private readonly tracker: Tracker,
    private readonly services: Services,
    /**
     * Called when the evidence changes asynchronously, after the call that caused the change has returned, so that the
     * pane can publish it.
     */
    private readonly onLateChange: () => void,
    private readonly inner: Pick<InnerView, 'apply'>,
  ) {
    this.files = new AgentFiles(
      tracker,
      () => services.launcher.loginEnvironment,
      () => void this.logGrew(),
    );
  }

  get process(): ProcessRef | null {
    return this.tracker.evidence.process;
  }

  /** Applies an event at its own time. Before a late one comes all that the log and the clock would have added by then. */
  at(moment: Moment, apply: () => void): void {
    const { tracker, lateExit } = this;
    const passTime = () => {
      this.files.pollLog(this.process);
      tracker.passTime(tracker.now());
    };
    if (lateExit && lateExit.at + LAST_REPORT_MS <= moment.at) {
      tracker.during({ at: lateExit.at + LAST_REPORT_MS, isLate: true }, () => {
        passTime();
        this.applyLateExit();
      });
    }
    if (moment.isLate) tracker.during(moment, passTime);
    tracker.during(moment, apply);
  }

  /** `lineage` has the hook's process and its ancestors, as they were while it ran. */
  hook(agent: string, hook: Hook, lineage: ProcessRef[]): Translation | null {
    const inLineage = (wanted: number | undefined) => lineage.find(({ pid }) => pid === wanted);
    // An agent that is dead by now was alive if the hook descends from it. A late hook from a daemon shows neither.
    const mayBeSuccessor = !inLineage(this.process?.pid) && (!this.tracker.isLate || !!hook.caller);
    if (mayBeSuccessor && this.process && !isAlive(this.process)) this.left(false);
    // Read the log first, because its new lines were written before this hook ran.
    this.files.pollLog(this.process);
    const translation = this.tracker.hook(this.tracker.now(), agent, hook);
    if (!translation) return null;
    const { pid } = translation;
    if (pid !== null && pid !== this.process?.pid) {
      const started = inLineage(pid)?.started;
      this.tracker.update({ process: started ? { pid, started } : (refOf(pid) ?? this.process) });
    }
    this.updateProcess();
    this.files.followSubagent(translation);
    this.files.pollLog(this.process);
    return translation;
  }

  reported(terminal: TerminalInfo): void {
    const { records, owner, serial } = terminal.reports;
    if (this.tracker.isLate) this.noteLateExit(this.inner.apply(terminal));
    if (this.sharesReports(terminal)) return;
    const isSuccessor = owner && owner.pid !== this.process?.pid && this.foregroundProgram()?.pid === owner.pid;
    if (isSuccessor && this.process) {
      const info = processInfo(this.process.pid);
      const isTakenOver = this.tracker.state.suspended && info && info.group !== owner.pid;
      if (this.tracker.isLate ? this.lateExit : !isAlive(this.process)) this.left(false);
      else if (isTakenOver) this.left(true, 'another program took over');
    }
    if (this.tracker.reports(this.tracker.now(), records)) this.updateProcess();
    this.noteSerial(serial);
  }

  changed(terminal: TerminalInfo): void {
    if (!READS_ARE_LIVE && terminal.foreground?.pid !== this.latest?.foreground?.pid) void this.checkAfterRefresh();
    if (this.tracker.isLate) this.noteLateExit(terminal);
    this.latest = terminal;
    this.detectAgent(terminal);
    const before = this.tracker.evidence.observed;
    const atPrompt = isAtPrompt(terminal);
    this.tracker.update({
      observed: { ...before, title: terminal.title, atPrompt, hasProgressBar: !!terminal.progress },
    });
    if (before.hasProgressBar && !terminal.progress) this.tracker.progressCleared(this.tracker.now());
    if (terminal.title !== before.title) this.titleChanged(terminal.title);
    const returned = atPrompt && !before.atPrompt;
    if (this.process) {
      const info = processInfo(this.process.pid);
      const becameShell = atPrompt && terminal.foreground?.pid === this.process.pid;
      if (!isAlive(this.process) || becameShell) void this.confirmExit();
      else if (info && info.group === terminal.foreground?.pid) this.setSuspended(false);
      else if (info?.stopped) this.setSuspended(true);
      return;
    }
    // A report that belongs to no known process stands until the shell has run its next command.
    const { agent, session, turn } = this.tracker.state;
    if (returned && agent && !session && !turn && !isBlocked(this.tracker.state)) this.left(true);
  }

  /** The pane now shows another terminal, through the processes in `relays`, such as a tmux client. */
  switched(terminal: TerminalInfo, relays: number[]): void {
    if (this.process && relays.includes(this.process.pid)) {
      this.tracker.update({ process: null });
      this.tracker.moved(this.tracker.now(), 'it went on in another terminal', movedToDaemon);
      this.updateProcess();
    }
    this.tracker.update({ observed: { ...this.tracker.evidence.observed, title: '' } });
    this.changed(terminal);
  }

  movedOut(): void {
    const at = this.tracker.now();
    this.tracker.update({ process: null, logPosition: null });
    this.files.close();
    this.tracker.moved(at, 'the pane no longer shows its agent', (state) => movedOut(state, at));
  }

  movedIn(handover: Handover, process: ProcessRef): void {
    this.tracker.update({ process });
    this.tracker.update({ awaitsFirstTitle: false });
    this.tracker.moved(this.tracker.now(), 'the pane has begun to show this agent', (state) =>
      movedIn(state, handover),
    );
  }

  /** Called regularly while a turn is open, since an agent may die or stop without sending an event. */
  poll(): void {
    if (this.process && !isAlive(this.process)) void this.confirmExit();
    this.files.pollState(this.process);
    this.files.pollLog(this.process);
  }

  /** The keeper has had to drop some of this pane's events. */
  missed(): void {
    const observed = { ...this.tracker.evidence.observed, title: '' };
    this.tracker.update({ records: [], reportSerial: null, titleMeaning: null, observed });
    this.tracker.dispatch(this.tracker.now(), 'more events came than could be kept', { type: 'eventsMissed' });
  }

  /**
   * Compares the evidence with the terminal as it is now, after the events that were kept while the app was away.
   * `isContinued`: those events began where the saved evidence ended.
   */
  catchUp(terminal: TerminalInfo, isContinued: boolean): void {
    this.at({ at: Date.now(), isLate: true }, () => {});
    if (terminal.reports.serial !== this.tracker.evidence.reportSerial) this.takeCurrentReports(terminal);
    if (this.process && !isAlive(this.process)) this.left(false);
    // The agent may still be asking whether to trust the folder.
    if (!isContinued) this.tracker.update({ awaitsFirstTitle: this.process !== null });
    this.changed(terminal);
  }

  /** The agent's process is gone. `cause` says why, if something else ended it. */
  left(expected: boolean, why = 'its process ended', cause?: string): void {
    this.lateExit = null;
    this.tracker.update({ process: null, logPosition: null });
    this.files.close();
    this.tracker.dispatch(this.tracker.now(), why, { type: 'exited', expected, cause });
  }

  close(): void {
    this.isClosed = true;
    this.files.close();
  }

  /** The variables of the agent's process, as far as they are known. */
  environment(): Record<string, string> {
    return this.files.environmentOf(this.process?.pid);
  }

  readStateFile(): FileState | null {
    return this.files.stateOf(this.process);
  }

  /** The reports that the keeper holds from a surviving program count as fresh evidence. */
  private takeCurrentReports(terminal: TerminalInfo): void {
    const { records, owner, serial } = terminal.reports;
    const known = serial === this.tracker.evidence.settledSerial;
    const ownerLives = owner !== null && isAlive(owner);
    if (this.process && !isAlive(this.process) && ownerLives) this.left(false);
    const current = records.filter(({ state }) => !owner || ownerLives || state === 'done' || state === 'error');
    if (current.length > 0 && !this.sharesReports(terminal)) {
      this.tracker.reports(this.tracker.now(), current, { known, watching: this.readStateFile() === 'watching' });
      if (owner && !ownerLives) this.tracker.update({ process: this.process ?? owner });
      this.updateProcess();
    }
    this.noteSerial(serial);
  }

  /** Whether the reports come from an agent that also reports other panes' sessions. Through ssh they are all there is. */
  private sharesReports({ foreground }: TerminalInfo): boolean {
    return !!foreground && !!this.services.manifests.runBy(foreground.argv)?.shared_reports;
  }

  /** Recognizes an agent by its process, since its hooks may be missing, or may not run before its first prompt. */
  private detectAgent({ foreground }: TerminalInfo): void {
    const { agent, suspended } = this.tracker.state;
    const manifest = foreground && (agent === null || suspended) && this.services.manifests.runBy(foreground.argv);
    if (!manifest || !(this.tracker.isLate || isAlive(foreground))) return;
    if (suspended && this.process && processInfo(this.process.pid)?.group === foreground.pid) return;
    if (suspended) this.left(true, 'another agent took over');
    this.tracker.arrived(this.tracker.now(), manifest.agent);
    this.tracker.update({ awaitsFirstTitle: !isHeadless(manifest, foreground.argv) });
    this.updateProcess();
  }

  private titleChanged(title: string): void {
    this.tracker.title(this.tracker.now(), title);
    if (!this.tracker.evidence.awaitsFirstTitle || !this.process || !meaningOfTitle(this.tracker.manifest, title))
      return;
    this.tracker.update({ awaitsFirstTitle: false });
    void this.checkTrust(this.process);
  }

  private async checkTrust(process: ProcessRef): Promise<void> {
    if (READS_ARE_LIVE) return this.files.checkTrust(process);
    await refreshProcesses();
    await Promise.all([loadArgsAndEnv([process.pid]), loadOpenFiles([process.pid])]);
    if (this.process?.pid !== process.pid) return;
    this.files.checkTrust(process);
    this.onLateChange();
  }

  /** On macOS and Windows, the snapshot of processes may predate the keeper's news of a new foreground process. */
  private async checkAfterRefresh(): Promise<void> {
    await refreshProcesses();
    const terminal = this.services.terminals.get(this.terminalId);
    if (!terminal || terminal.exit || !this.latest) return;
    if (this.process?.started === '') this.tracker.update({ process: refOf(this.process.pid) ?? this.process });
    this.changed(this.latest);
    this.onLateChange();
  }

  private setSuspended(suspended: boolean): void {
    if (suspended === this.tracker.state.suspended) return;
    this.tracker.dispatch(this.tracker.now(), suspended ? 'it was suspended' : 'it was continued', {
      type: 'suspended',
      suspended,
    });
  }

  private foregroundProgram(): ProcessRef | null {
    const own = this.services.terminals.get(this.terminalId);
    const then = this.tracker.isLate ? this.latest : undefined;
    const terminal = then ?? (own && this.inner.apply(own));
    const foreground = then ? then.foreground : terminal && foregroundNow(terminal);
    return terminal && foreground && !isAtPrompt(terminal, foreground)
      ? { pid: foreground.pid, started: foreground.started }
      : null;
  }

  private updateProcess(): void {
    this.tracker.update({
      process: this.tracker.state.agent === null ? null : (this.process ?? this.foregroundProgram()),
    });
  }

  private noteSerial(serial: number): void {
    this.tracker.update({
      reportSerial: serial,
      settledSerial: ENDED_REPORT_STATES.includes(this.tracker.state.report?.state ?? '') ? serial : null,
    });
  }

  /** Hooks that were sent before the log grew may still be on their way, and must come first. */
  private async logGrew(): Promise<void> {
    if (this.awaitsLogRead) return;
    this.awaitsLogRead = true;
    await this.services.terminals.caughtUp();
    this.awaitsLogRead = false;
    if (this.isClosed) return;
    const before = this.tracker.state;
    this.files.pollLog(this.process);
    if (this.tracker.state !== before) this.onLateChange();
  }

  /** Nothing records when a process ended. For one that is dead by now, the next change of the foreground stands in. */
  private noteLateExit(terminal: TerminalInfo): void {
    const { process, latest } = this;
    const hasChanged = !!latest && latest.foreground?.pid !== terminal.foreground?.pid;
    const atPrompt = isAtPrompt(terminal);
    this.latest = terminal;
    if (!process || isAlive(process) || terminal.foreground?.pid === process.pid || !(hasChanged || atPrompt)) return;
    this.lateExit ??= { process, at: this.tracker.now() };
  }

  private applyLateExit(): void {
    const process = this.lateExit?.process;
    this.lateExit = null;
    if (process === this.process && this.latest) this.processEnded(this.latest);
  }

  private async confirmExit(): Promise<void> {
    const process = this.process;
    if (this.exiting === process) return;
    this.exiting = process;
    await sleep(LAST_REPORT_MS);
    // The agent's last hooks may still be waiting, behind those of other panes.
    await this.services.terminals.caughtUp();
    // If the terminal has gone too, the event of its exit or loss ends the agent instead.
    const terminal = await this.services.terminals.sync(this.terminalId).catch(() => null);
    this.exiting = null;
    if (this.process !== process || !terminal || terminal.exit) return;
    this.processEnded(terminal);
    this.onLateChange();
  }

  private processEnded(terminal: TerminalInfo): void {
    if (terminal.pid === this.process?.pid && !isAtPrompt(terminal)) return;
    // In `printf working; make; make test; printf done` the first report may have been attributed to `make`.
    const successor = this.tracker.state.session || !this.tracker.state.turn ? null : this.foregroundProgram();
    if (successor) {
      this.tracker.update({ process: successor });
      return;
    }
    this.left(false);
    this.detectAgent(this.inner.apply(terminal));
  }
}
