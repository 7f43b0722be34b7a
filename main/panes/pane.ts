// What every live pane has, be it a terminal or a chat: the evidence about it, and what of that is saved and shown.
import type { PaneView } from '../../protocol/view';
import type { Manifests } from '../agents/manifests';
import { describe } from '../status/describe';
import { restore, save } from '../status/saved';
import type { Signal } from '../status/signal';
import { initialState, type PaneState } from '../status/state';
import { nextDeadline } from '../status/time';
import { ClockWatch } from '../system/clock';
import { Emitter } from '../system/emitter';
import type { Notices } from '../system/notices';
import type { ProcessRef } from '../system/processes';
import type { Store } from '../system/store';
import type { Excerpt, ExcerptStyle, Terminals } from '../terminals/types';
import { type PaneRecord, workspaceIdOf } from '../workspaces/layout';
import type { Revivals } from '../workspaces/revivals';
import { Tracker } from './evidence/tracker';
import type { Launcher, LaunchRequest } from './launcher';
import type { Monitors } from './monitors';
import type { Questions } from './questions/questions';
import { paneStore, type SavedPane } from './saved-pane';
import { restamp, type Stamp, UNSTAMPED } from './stamp';
import type { Patience } from './wait';

export interface PaneParts {
  terminals: Terminals;
  launcher: Launcher;
  manifests: Manifests;
  notices: Notices;
  questions: Questions;
  savedFolder: string;
  chatsFolder: string;
}

export interface Delivery {
  text: string;
  shell?: boolean;
  patience: Patience;
}

/** The part of a view that differs by the kind of pane. */
export type Contents = Pick<PaneView, 'title' | 'process' | 'busy' | 'ended' | 'resume' | 'chat'>;

export abstract class Pane {
  /** After any evidence, whether or not it changed the view. */
  readonly updated = new Emitter();
  readonly id: string;
  /** A chat has one too, by which its agent's commands name it. */
  readonly terminalId: string;
  readonly workspaceId: string;
  readonly tracker: Tracker;
  abstract readonly monitors: Monitors;
  name: string | null;
  note: string | null = null;
  cwd: string;
  stamp: Stamp;
  closed = false;
  /** As it was when the app started. */
  protected readonly saved: SavedPane | null;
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
    this.saved = this.store.loadIfReadable();
    this.cwd = this.saved?.cwd ?? workspaceFolder;
    this.stamp = this.saved?.stamp ?? UNSTAMPED;
    const state = this.saved ? restore(this.saved.state, Date.now()) : initialState(Date.now());
    this.tracker = new Tracker(state, parts.manifests, new ClockWatch());
  }

  /** The process that was started here, while it runs. */
  abstract get pid(): number | null;
  abstract get agentProcess(): ProcessRef | null;
  /** False while it shows only why nothing runs in it. */
  abstract get isLive(): boolean;
  abstract start(request: LaunchRequest): Promise<void>;
  /** Takes up a pane from an earlier run of the app. Panes take turns in `revivals`, so that the first is usable at once. */
  abstract revive(autoResume: boolean, revivals: Revivals): void;
  /** Takes up a pane that was closed. */
  abstract reopen(): Promise<void>;
  abstract currentFolder(): Promise<string>;
  /** What closing it would end, each as a phrase. */
  abstract running(): string[];
  /** Gives a text to the agent. `observe` is called at the last moment at which the text has had no effect. */
  abstract deliver<Before>(delivery: Delivery, observe: (pane: Pane) => Before): Promise<Before>;
  abstract read(lines: number, style?: ExcerptStyle): Promise<Excerpt>;
  /** For quitting; with `end`, terminals end too. It is `closed` when this returns, and nothing saved changes any more. */
  abstract letGo(options: { end: boolean }): Promise<void>;
  protected abstract contents(): Contents;
  /** What is saved of its process, for the app's next run. */
  protected abstract keepsakes(): Pick<SavedPane, 'process' | 'settledSerial' | 'resumable'>;
  /** Looks for what no event would tell. */
  protected abstract poll(): void;
  /** Resolves once no process is about to start here. */
  protected abstract release(): Promise<void>;

  get state(): PaneState {
    return this.tracker.state;
  }

  /** Something can change here without any event: a deadline, or a process that must not die unnoticed. */
  get needsPulse(): boolean {
    return this.state.turn !== null || nextDeadline(this.state) !== null || !!describe(this.state).monitoring;
  }

  view(): PaneView {
    const { id, workspaceId: workspace_id, terminalId: terminal_id, name, cwd, note } = this;
    return { id, workspace_id, terminal_id, name, cwd, ...this.contents(), note, status: describe(this.state) };
  }

  tell(why: string, signal: Signal): void {
    this.tracker.dispatch(Date.now(), why, signal);
    this.publish();
  }

  pulse(sleptMs: number): void {
    const before = this.state;
    this.tracker.followClock(Date.now());
    if (sleptMs > 0) this.tracker.dispatch(Date.now(), 'the machine slept', { type: 'slept', ms: sleptMs });
    this.poll();
    const due = nextDeadline(this.state);
    if (due !== null && due <= Date.now()) this.tracker.dispatch(Date.now(), 'time passed', { type: 'tick' });
    if (this.state !== before) this.publish();
  }

  /** Saves before anybody hears of a change, so that no result that was shown can be lost. */
  publish(): void {
    if (this.closed) return;
    const keepsakes = this.keepsakes();
    this.stamp = restamp(this.stamp, this.state, keepsakes.process);
    this.store.keep({ cwd: this.cwd, state: save(this.state), ...keepsakes, stamp: this.stamp });
    this.updated.emit();
  }

  /** Resolves once no process is about to start here. */
  close(): Promise<void> {
    this.closed = true;
    const released = this.release();
    const { questions } = this.parts;
    for (const { id, pane_id } of questions.all()) if (pane_id === this.id) questions.cancel(id);
    this.updated.emit();
    return released;
  }
}
