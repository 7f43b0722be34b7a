// A live pane: the process in its terminal, the evidence about it, and what of both is saved and shown.

import { shellQuote } from '../../protocol/text';
import type { PaneView } from '../../protocol/view';
import type { Hook } from '../agents/adapter';
import type { Manifests } from '../agents/manifests';
import type { Notices } from '../attention/notices';
import type { Questions } from '../questions/questions';
import { restore, save } from '../status/saved';
import type { Happening } from '../status/signal';
import { initialState, type PaneState } from '../status/state';
import { nextDeadline } from '../status/time';
import { Tracker } from '../status/tracker';
import { describe } from '../status/verdict';
import { Emitter } from '../system/emitter';
import { Queue } from '../system/queue';
import type { Store } from '../system/store';
import type { TerminalEvent, TerminalInfo, Terminals } from '../terminals/types';
import { type PaneRecord, workspaceIdOf } from '../workspaces/layout';
import { isAtPrompt, programName } from './foreground';
import { Jobs } from './jobs';
import type { Launcher, LaunchRequest } from './launcher';
import { Monitors } from './monitors';
import { Resumption } from './resumption';
import { Runner } from './runner';
import { paneStore, type SavedPane } from './saved-pane';
import { restamp, type Stamp, UNSTAMPED } from './stamp';
import { Witness } from './witness';

const INPUT_KEPT = 4096;

export interface PaneParts {
  terminals: Terminals;
  launcher: Launcher;
  manifests: Manifests;
  notices: Notices;
  questions: Questions;
  savedFolder: string;
}

export class Pane {
  /** After any evidence, whether or not it changed the view. */
  readonly updated = new Emitter();
  /** Sends take turns, or their pastes and Enters would interleave. */
  readonly sends = new Queue();
  readonly id: string;
  readonly terminalId: string;
  readonly workspaceId: string;
  readonly tracker: Tracker;
  readonly witness: Witness;
  readonly runner: Runner;
  readonly monitors: Monitors;
  readonly resumption: Resumption;
  readonly jobs = new Jobs(this);
  name: string | null;
  note: string | null = null;
  cwd: string;
  stamp: Stamp;
  closed = false;
  /** The end of what was typed since the last turn, which tells this pane's prompt from another's. Never saved. */
  recentInput = '';
  private readonly store: Store<SavedPane>;

  constructor(
    record: PaneRecord,
    readonly workspaceFolder: string,
    readonly parts: PaneParts,
  ) {
    this.id = record.id;
    this.terminalId = record.terminal_id;
    this.workspaceId = workspaceIdOf(record.id);
    this.name = record.name;
    this.store = paneStore(parts.savedFolder, this.terminalId, parts.notices);
    const saved = this.store.loadIfReadable();
    this.cwd = saved?.cwd ?? workspaceFolder;
    this.resumption = new Resumption(this, saved?.resumable ?? null);
    this.stamp = saved?.stamp ?? UNSTAMPED;
    this.tracker = new Tracker(saved ? restore(saved.state, Date.now()) : initialState(Date.now()), parts.manifests);
    this.witness = new Witness(this.terminalId, this.tracker, parts, () => this.publish());
    this.witness.process = saved?.process ?? null;
    this.witness.settledSerial = saved?.settledSerial ?? null;
    this.runner = new Runner(this);
    this.monitors = new Monitors(this);
  }

  get state(): PaneState {
    return this.tracker.state;
  }

  get terminal(): TerminalInfo | undefined {
    return this.parts.terminals.get(this.terminalId);
  }

  /** Something other than a shell's prompt holds the terminal. */
  get busy(): boolean {
    const { terminal } = this;
    if (!terminal || terminal.exit) return false;
    return terminal.foreground ? !isAtPrompt(terminal) : !terminal.shell || this.state.agent !== null;
  }

  /** Something can change here without any event: a deadline, or a process that must not die unnoticed. */
  get needsPulse(): boolean {
    return this.state.turn !== null || nextDeadline(this.state) !== null || !!describe(this.state).monitoring;
  }

  view(): PaneView {
    const { terminal, resumption } = this;
    const offer = this.state.agent === null && !this.busy ? resumption.resumable : null;
    return {
      id: this.id,
      workspace_id: this.workspaceId,
      terminal_id: this.terminalId,
      name: this.name,
      title: this.tracker.sessionTitle(terminal?.title ?? ''),
      cwd: this.cwd,
      process: terminal?.foreground ? programName(terminal.foreground.argv) : null,
      busy: this.busy,
      ended: this.runner.ended,
      resume: offer && { agent: offer.agent, command: offer.command.map(shellQuote).join(' ') },
      note: this.note,
      status: describe(this.state),
    };
  }

  start(request: LaunchRequest): Promise<void> {
    return this.runner.start(request);
  }

  async currentFolder(): Promise<string> {
    return (await this.parts.terminals.sync(this.terminalId).catch(() => null))?.cwd ?? this.cwd;
  }

  tell(why: string, happening: Happening): void {
    this.tracker.tell(Date.now(), why, happening);
    this.publish();
  }

  /** Notes what is about to be typed into the terminal. */
  typed(data: string): void {
    const before = this.state;
    this.runner.typed(data);
    this.tracker.input(Date.now(), data);
    if (this.state.agent !== null) this.recentInput = (this.recentInput + data).slice(-INPUT_KEPT);
    if (this.state !== before) this.publish();
  }

  /** `host` is the process that runs the agent's commands, where that is not the agent's own. */
  hook(agent: string, hook: Hook, host?: number): void {
    const translation = this.witness.hook(agent, hook);
    if (translation) {
      this.resumption.hooked(translation);
      this.jobs.follow(translation.jobs, host ?? this.witness.process?.pid);
      if (translation.output) this.monitors.obeyPrinted(translation.output);
      if (translation.happenings.some(({ type }) => type === 'turnStarted')) this.recentInput = '';
    }
    this.publish();
  }

  terminalEvent(event: Exclude<TerminalEvent, { type: 'trouble' }>): void {
    if (event.type === 'lost') this.runner.lost();
    else if (event.type === 'reported') this.witness.reported(event.terminal);
    else if (event.terminal.exit) this.runner.exited(event.terminal);
    else this.witness.changed(event.terminal);
    this.publish();
  }

  pulse(sleptMs: number): void {
    const before = this.state;
    if (sleptMs > 0) this.tracker.tell(Date.now(), 'the machine slept', { type: 'slept', ms: sleptMs });
    this.witness.poll();
    this.monitors.poll();
    this.jobs.poll();
    const due = nextDeadline(this.state);
    if (due !== null && due <= Date.now()) this.tracker.tell(Date.now(), 'time passed', { type: 'tick' });
    if (this.state !== before) this.publish();
  }

  /** Saves before anybody hears of a change, so that no result that was shown can be lost. */
  publish(): void {
    if (this.closed) return;
    this.cwd = this.terminal?.cwd ?? this.cwd;
    this.resumption.followOccupant();
    const { process, settledSerial } = this.witness;
    this.stamp = restamp(this.stamp, this.state, process);
    const { cwd, stamp } = this;
    const { resumable } = this.resumption;
    this.store.keep({ cwd, state: save(this.state), process, settledSerial, resumable, stamp });
    this.updated.emit();
  }

  /** Resolves once no process is about to start here. */
  close(): Promise<void> {
    this.closed = true;
    this.witness.close();
    const { questions } = this.parts;
    for (const { id, pane_id } of questions.all()) if (pane_id === this.id) questions.cancel(id);
    this.updated.emit();
    this.store.remove();
    return this.runner.started();
  }
}
