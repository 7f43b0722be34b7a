// Gathers a live pane's evidence for its tracker, and keeps an eye on the occupant's process.
import { setTimeout as sleep } from 'node:timers/promises';
import { isHeadless } from '../../agents/manifests';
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
import type { TerminalInfo } from '../../terminals/types';
import type { Tracker } from '../evidence/tracker';
import type { PaneParts } from '../pane';
import { AgentFiles } from './agent-files';
import { foregroundNow, isAtPrompt } from './foreground';
import type { InnerView } from './inner-view';

/** A program's last report may still be on its way when its exit is noticed. */
const LAST_WORDS_MS = 150;
const SETTLED = ['watching', 'done', 'error'];

export class EvidenceCollector {
  /** Null when the occupant is the shell itself, or where the platform cannot tell. */
  process: ProcessRef | null = null;
  settledSerial: number | null = null;
  private title = '';
  private wasAtPrompt = true;
  private latest: TerminalInfo | undefined;
  private progress: boolean | undefined;
  /** It has arrived, and has not yet given its terminal a title. */
  private isNewcomer = false;
  private readonly files: AgentFiles;
  private leaving: ProcessRef | null = null;

  constructor(
    private readonly terminalId: string,
    private readonly tracker: Tracker,
    private readonly parts: PaneParts,
    private readonly onLateChange: () => void,
    private readonly inner: InnerView,
  ) {
    this.files = new AgentFiles(
      tracker,
      () => parts.launcher.loginEnvironment,
      () => {
        const before = tracker.state;
        this.files.pollLog(this.process);
        if (tracker.state !== before) onLateChange();
      },
    );
  }

  hook(agent: string, hook: Hook): Translation | null {
    if (this.process && !isAlive(this.process)) this.left(false);
    // First, because those lines were written before this hook ran.
    this.files.pollLog(this.process);
    const translation = this.tracker.hook(Date.now(), agent, hook);
    if (!translation) return null;
    const { pid } = translation;
    if (pid !== null && pid !== this.process?.pid) this.process = refOf(pid) ?? this.process;
    this.adopt();
    this.files.followSubagent(translation);
    this.files.pollLog(this.process);
    return translation;
  }

  reported({ reports: { records, owner, serial } }: TerminalInfo): void {
    const isSuccessor = owner && owner.pid !== this.process?.pid && this.holder()?.pid === owner.pid;
    if (isSuccessor && this.process) {
      const info = processInfo(this.process.pid);
      const isTakenOver = this.tracker.state.suspended && info && info.group !== owner.pid;
      if (!isAlive(this.process)) this.left(false);
      else if (isTakenOver) this.left(true, 'another program took over');
    }
    if (this.tracker.reports(Date.now(), records)) this.adopt();
    this.noteSerial(serial);
  }

  changed(terminal: TerminalInfo): void {
    if (!READS_ARE_LIVE && terminal.foreground?.pid !== this.latest?.foreground?.pid) void this.checkAfterRefresh();
    this.latest = terminal;
    this.greet(terminal);
    if (this.progress && !terminal.progress) this.tracker.progressCleared(Date.now());
    this.progress = terminal.progress;
    if (terminal.title !== this.title) this.titled(terminal.title);
    this.title = terminal.title;
    const atPrompt = isAtPrompt(terminal);
    const returned = atPrompt && !this.wasAtPrompt;
    this.wasAtPrompt = atPrompt;
    if (this.process) {
      const info = processInfo(this.process.pid);
      const becameShell = atPrompt && terminal.foreground?.pid === this.process.pid;
      if (!isAlive(this.process) || becameShell) void this.leaveSoon();
      else if (info && info.group === terminal.foreground?.pid) this.setSuspended(false);
      else if (info?.stopped) this.setSuspended(true);
      return;
    }
    // A report with no process of its own to outlive lasts until the next command has run.
    const { agent, session, turn } = this.tracker.state;
    if (returned && agent && !session && !turn && !isBlocked(this.tracker.state)) this.left(true);
  }

  /** The pane now speaks for another terminal, which it shows through the processes in `relays`. */
  switched(terminal: TerminalInfo, relays: number[]): void {
    if (this.process && relays.includes(this.process.pid)) {
      this.process = null;
      this.tracker.moved(Date.now(), 'it went on in another terminal', movedToDaemon);
      this.adopt();
    }
    this.title = '';
    this.changed(terminal);
  }

  movedOut(): void {
    const at = Date.now();
    this.process = null;
    this.files.close();
    this.tracker.moved(at, 'the pane no longer shows its agent', (state) => movedOut(state, at));
  }

  movedIn(handover: Handover, process: ProcessRef): void {
    this.process = process;
    this.isNewcomer = false;
    this.tracker.moved(Date.now(), 'the pane has begun to show this agent', (state) => movedIn(state, handover));
  }

  /** While a turn is open: an agent may die, or stop, without a word. */
  poll(): void {
    if (this.process && !isAlive(this.process)) void this.leaveSoon();
    this.files.pollState(this.process);
    this.files.pollLog(this.process);
  }

  /** After a restart, what a surviving program has told its terminal is fresh evidence. */
  catchUp(terminal: TerminalInfo): void {
    const { records, owner, serial } = terminal.reports;
    const known = serial === this.settledSerial;
    const ownerLives = owner !== null && isAlive(owner);
    if (this.process && !isAlive(this.process) && ownerLives) this.left(false);
    const current = records.filter(({ state }) => !owner || ownerLives || state === 'done' || state === 'error');
    if (current.length > 0) {
      this.tracker.reports(Date.now(), current, { known, watching: this.readStateFile() === 'watching' });
      if (owner && !ownerLives) this.process ??= owner;
      this.adopt();
    }
    this.noteSerial(serial);
    if (this.process && !isAlive(this.process)) this.left(false);
    // It may still be at its opening question.
    this.isNewcomer = this.process !== null;
    this.changed(terminal);
  }

  /** `cause` is for an end that was not the agent's own. */
  left(expected: boolean, why = 'its process ended', cause?: string): void {
    this.process = null;
    this.files.close();
    this.tracker.dispatch(Date.now(), why, { type: 'exited', expected, cause });
  }

  close(): void {
    this.files.close();
  }

  readStateFile(): FileState | null {
    return this.files.stateOf(this.process);
  }

  /** An agent whose hooks are missing, or wait for its first prompt, is still there, and its title counts. */
  private greet({ foreground }: TerminalInfo): void {
    const { agent, suspended } = this.tracker.state;
    const manifest = foreground && (agent === null || suspended) && this.parts.manifests.runBy(foreground.argv);
    if (!manifest || !isAlive(foreground)) return;
    if (suspended && this.process && processInfo(this.process.pid)?.group === foreground.pid) return;
    if (suspended) this.left(true, 'another agent took over');
    this.tracker.arrived(Date.now(), manifest.agent);
    this.isNewcomer = !isHeadless(manifest, foreground.argv);
    this.adopt();
  }

  private titled(title: string): void {
    this.tracker.title(Date.now(), title);
    if (!this.isNewcomer || !this.process || !meaningOfTitle(this.tracker.manifest, title)) return;
    this.isNewcomer = false;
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

  /** The snapshot of processes is older than the keeper's news of another foreground. */
  private async checkAfterRefresh(): Promise<void> {
    await refreshProcesses();
    const terminal = this.parts.terminals.get(this.terminalId);
    if (!terminal || terminal.exit || !this.latest) return;
    if (this.process?.started === '') this.process = refOf(this.process.pid) ?? this.process;
    this.changed(this.latest);
    this.onLateChange();
  }

  private setSuspended(suspended: boolean): void {
    if (suspended === this.tracker.state.suspended) return;
    this.tracker.dispatch(Date.now(), suspended ? 'it was suspended' : 'it was continued', {
      type: 'suspended',
      suspended,
    });
  }

  private holder(): ProcessRef | null {
    const own = this.parts.terminals.get(this.terminalId);
    const terminal = own && this.inner.apply(own);
    const foreground = terminal && foregroundNow(terminal);
    return foreground && !isAtPrompt(terminal, foreground)
      ? { pid: foreground.pid, started: foreground.started }
      : null;
  }

  private adopt(): void {
    this.process = this.tracker.state.agent === null ? null : (this.process ?? this.holder());
  }

  private noteSerial(serial: number): void {
    this.settledSerial = SETTLED.includes(this.tracker.state.report?.state ?? '') ? serial : null;
  }

  private async leaveSoon(): Promise<void> {
    const process = this.process;
    if (this.leaving === process) return;
    this.leaving = process;
    await sleep(LAST_WORDS_MS);
    // If the terminal has gone too, its own exit or loss is told instead.
    const terminal = await this.parts.terminals.sync(this.terminalId).catch(() => null);
    this.leaving = null;
    if (this.process !== process || !terminal || terminal.exit) return;
    if (terminal.pid === process?.pid && !isAtPrompt(terminal)) return;
    // In `printf working; make; make test; printf done` the first report may have been put down to `make`.
    const successor = this.tracker.state.session || !this.tracker.state.turn ? null : this.holder();
    if (successor) {
      this.process = successor;
      return;
    }
    this.left(false);
    this.greet(this.inner.apply(terminal));
    this.onLateChange();
  }
}
