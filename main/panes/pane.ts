// What every kind of pane has: its ids, its status, and the saving and publishing of its changes.
// Only a pane's own methods change it, and each of them publishes the change.
import { CodemuxError } from '../../protocol/errors';
import type { Question } from '../../protocol/questions';
import { asTitle } from '../../protocol/text';
import type { CommonPaneView, PaneView } from '../../protocol/view';
import type { Manifest, Manifests } from '../agents/manifests';
import { describe } from '../status/describe';
import { restore, save } from '../status/saved';
import type { Signal } from '../status/signal';
import { initialState, type PaneState } from '../status/state';
import { nextDeadline } from '../status/time';
import { turnChanges } from '../status/turn-changes';
import { ClockWatch } from '../system/clock';
import { Emitter } from '../system/emitter';
import type { Notices } from '../system/notices';
import type { ProcessRef } from '../system/processes';
import type { Store } from '../system/store';
import type { Terminals } from '../terminals/types';
import { type Abilities, MISSING_ABILITY } from './abilities';
import type { ChatKeepers } from './chat-keepers/keepers';
import { initialEvidence } from './evidence/evidence';
import { Tracker } from './evidence/tracker';
import type { Launcher, LaunchRequest } from './launcher';
import { Monitors, type StopTargets } from './monitors';
import type { Questions } from './questions/questions';
import type { PaneRecord } from './record';
import { FIRST_REVISION, nextRevision, type Revision } from './revision';
import { paneStore, type SavedPane } from './saved-pane';
import type { TurnFeed } from './turn-feed';
import { UsageMeter } from './usage/meter';

export interface PaneParts {
  terminals: Terminals;
  launcher: Launcher;
  manifests: Manifests;
  notices: Notices;
  questions: Questions;
  turnFeed: TurnFeed;
  savedFolder: string;
  chatsFolder: string;
  chatKeepers: ChatKeepers;
  historyFolder: string;
  /** Throws if a pane other than this one has the session open. */
  refuseIfOpenElsewhere(paneId: string, session: string): void;
}

export interface PaneWorkspace {
  id: string;
  path: string;
}

export interface RestoreOptions {
  /** Resume the agent's session without asking, if its terminal is gone. */
  autoResume: boolean;
  /** Runs `start` when it is this pane's turn to start a process, so that the panes on screen are usable first. */
  schedule(start: () => Promise<void>): Promise<void>;
}

export abstract class Pane {
  abstract readonly kind: PaneRecord['kind'];
  protected abstract readonly abilities: Partial<Abilities>;
  /** Fires after any evidence, whether or not the view has changed. */
  readonly updated = new Emitter();
  readonly id: string;
  /**
   * The id by which commands that run in the pane name it. A chat has no terminal, but has this id too, for its agent's
   * commands.
   */
  readonly terminalId: string;
  readonly workspaceId: string;
  /**
   * The pane's last command came from an agent or from a repository, and not from the user. What runs here then counts
   * as run by an agent, until the user next presses Enter. It is not saved.
   */
  isDrivenByAgent = false;
  protected readonly tracker: Tracker;
  protected readonly meter: UsageMeter;
  protected readonly workspaceFolder: string;
  /** The pane's file as it was when the pane was created. */
  protected readonly saved: SavedPane | null;
  protected readonly fields: {
    name: string | null;
    note: string | null;
    cwd: string;
    revision: Revision;
    closed: boolean;
  };
  /** The pane is applying the events from before the app started. Its listeners get only the outcome. */
  protected isCatchingUp = false;
  private readonly store: Store<SavedPane>;
  /** What was last saved, without its `progress`. */
  private savedText = '';

  constructor(
    record: PaneRecord,
    workspace: PaneWorkspace,
    protected readonly parts: PaneParts,
  ) {
    this.id = record.id;
    this.terminalId = record.terminal_id;
    this.workspaceId = workspace.id;
    this.workspaceFolder = workspace.path;
    this.store = paneStore(parts.savedFolder, this.terminalId, parts.notices);
    this.saved = this.store.loadIfReadable();
    const { cwd = workspace.path, stamp: revision = FIRST_REVISION } = this.saved ?? {};
    this.fields = { name: record.name, note: null, cwd, revision, closed: false };
    const state = this.saved ? restore(this.saved.state, Date.now()) : initialState(Date.now());
    const { process = null, settledSerial = null } = this.saved ?? {};
    this.tracker = new Tracker(
      { ...initialEvidence(state), process, settledSerial },
      parts.manifests,
      new ClockWatch(),
      (before, after, at, signal) => {
        const isChat = record.kind === 'chat';
        for (const change of turnChanges(before, after, { at, signal, isChat })) parts.turnFeed.add(this, change);
        if (!isChat && !before.agent && after.agent && !after.turn) parts.turnFeed.arrived(this);
      },
    );
    this.meter = new UsageMeter(this.saved?.usage, this.tracker, () => this.publish());
  }

  /** The process that the pane started, while it runs. */
  abstract get pid(): number | null;
  /** False while the pane only shows why nothing runs in it. */
  abstract get isLive(): boolean;
  abstract view(): PaneView;
  /** Starts a new pane. */
  abstract start(request: LaunchRequest): Promise<void>;
  /** Starts a pane that an earlier run of the app left open. Resolves once its status is up to date. */
  abstract restore(options: RestoreOptions): void | Promise<void>;
  /** Starts a pane that the user closed and has reopened. */
  abstract reopen(): Promise<void>;
  abstract currentFolder(): Promise<string>;
  /** What closing the pane would end, each as a phrase. */
  abstract running(): string[];
  /**
   * Shuts the pane down because the app is quitting. With `end`, its terminal is about to end too. The pane is `closed`
   * as soon as this is called, and its file does not change any more.
   */
  abstract shutDown(options: { end: boolean }): Promise<void>;
  protected abstract savedResumable(): SavedPane['resumable'];
  /** Checks what no event would report, such as a process that has died. */
  protected abstract pollProcesses(): void;
  /** Frees what the pane holds. Resolves once no process is about to start in it. */
  protected abstract dispose(): Promise<void>;

  get name(): string | null {
    return this.fields.name;
  }

  get cwd(): string {
    return this.fields.cwd;
  }

  get revision(): Revision {
    return this.fields.revision;
  }

  get closed(): boolean {
    return this.fields.closed;
  }

  get state(): PaneState {
    return this.tracker.state;
  }

  /** The manifest of the pane's agent, if it has one. */
  get manifest(): Manifest | undefined {
    return this.tracker.manifest;
  }

  /** The recent evidence, for `codemux explain`: as a list for people, and as a trace that can be replayed. */
  get log(): Readonly<Pick<Tracker, 'history' | 'trace'>> {
    return this.tracker;
  }

  get agentProcess(): ProcessRef | null {
    return this.abilities.agent?.process() ?? null;
  }

  get pendingQuestion(): Question | undefined {
    return this.parts.questions.all().find(({ pane_id }) => pane_id === this.id);
  }

  /**
   * Whether the pane's status may change without any event, because a deadline may pass or a watched process may die.
   */
  get needsPolling(): boolean {
    return this.state.turn !== null || nextDeadline(this.state) !== null || !!describe(this.state).monitoring;
  }

  /** The pane is for a task's agent, and nothing may run in it until the task starts that agent. */
  get isHeld(): boolean {
    return this.state.firstPrompt?.phase === 'held';
  }

  refuseIfHeld(): void {
    const { agent, phase, detail } = this.state.firstPrompt ?? {};
    if (phase !== 'held') return;
    throw new CodemuxError(
      'agent_not_ready',
      `${agent} has not started in ${this.id} yet, so nothing was sent. ${detail}`,
    );
  }

  /** Refuses if this kind of pane lacks the ability. */
  ability<Name extends keyof Abilities>(name: Name): Abilities[Name] {
    if (name === 'prompts') this.refuseIfHeld();
    const ability: Abilities[Name] | undefined = this.abilities[name];
    if (!ability) throw new CodemuxError('refused', `${this.id} is a ${this.kind}, which ${MISSING_ABILITY[name]}`);
    return ability;
  }

  /** Whether the session is that of the pane's agent or of one of its subagents, which are listed among the tasks. */
  hasSession(session: string | null | undefined): boolean {
    return !!session && [this.state.session, ...this.state.tasks].some((known) => known?.id === session);
  }

  /** Passes on what a wait for a turn has found, once a script's next edit can no longer count as that turn's. */
  async onceRecorded<Found>(found: Found): Promise<Found> {
    await this.parts.turnFeed.afterTurn(this);
    return found;
  }

  rename(name: string | null): void {
    if (name === this.name) return;
    this.fields.name = name;
    this.publish();
  }

  setNote(note: string | null): void {
    this.fields.note = note;
    this.publish();
  }

  tell(why: string, signal: Signal): void {
    this.tracker.dispatch(Date.now(), why, signal);
    this.publish();
  }

  /** The alert for this condition has been raised or silenced, so a restart does not raise it again. */
  noteAlerted(condition: string): void {
    if (condition === this.tracker.evidence.alerted) return;
    this.tracker.update({ alerted: condition });
    this.publish();
  }

  /** Whether a status or result of that time came about after the earlier run of the app had ended. */
  aroseWhileAway(_at: number): boolean {
    return false;
  }

  /** Called regularly while the pane `needsPolling`. */
  poll(sleptMs: number): void {
    const before = this.state;
    this.tracker.followClock(Date.now());
    if (sleptMs > 0) this.tracker.dispatch(Date.now(), 'the machine slept', { type: 'slept', ms: sleptMs });
    this.pollProcesses();
    const due = nextDeadline(this.state);
    if (due !== null && due <= Date.now()) this.tracker.dispatch(Date.now(), 'time passed', { type: 'tick' });
    if (this.state !== before) this.publish();
  }

  /** Resolves once no process is about to start in the pane. */
  close(): Promise<void> {
    this.fields.closed = true;
    this.meter.close();
    const disposed = this.dispose();
    const { questions } = this.parts;
    for (const { id, pane_id } of questions.all()) if (pane_id === this.id) questions.cancel(id);
    this.updated.emit();
    return disposed;
  }

  /**
   * Saves the pane, and then notifies its listeners. Saving comes first so that a result that was shown cannot be lost.
   */
  protected publish(): void {
    if (this.closed) return;
    const { process, settledSerial } = this.tracker.evidence;
    const processState = { process, settledSerial, resumable: this.savedResumable() };
    this.fields.revision = nextRevision(this.revision, this.state, process);
    const { progress, ...ofAgent } = this.savedAgent();
    const content = {
      cwd: this.cwd,
      state: save(this.state),
      ...processState,
      stamp: this.revision,
      usage: this.meter.saved,
      ...ofAgent,
    };
    const text = JSON.stringify(content);
    if (text !== this.savedText) this.store.keep({ ...content, progress });
    this.savedText = text;
    if (!this.isCatchingUp) this.updated.emit();
  }

  /** What is saved about a running agent. A chat saves that in its own file. */
  protected savedAgent(): Pick<SavedPane, 'evidence' | 'progress' | 'promptToType'> {
    return {};
  }

  protected commonView(title: string | null): CommonPaneView {
    const { id, workspaceId: workspace_id, terminalId: terminal_id } = this;
    const { name, cwd, note } = this.fields;
    const { firstPrompt } = this.state;
    return {
      id,
      workspace_id,
      terminal_id,
      name,
      cwd,
      title,
      note,
      status: describe(this.state),
      usage: this.meter.usage,
      first_prompt:
        firstPrompt && firstPrompt.phase !== 'given'
          ? { phase: firstPrompt.phase, detail: firstPrompt.detail }
          : undefined,
    };
  }

  protected createMonitors(targets: StopTargets): Monitors {
    return new Monitors(targets, {
      paneId: this.id,
      tracker: this.tracker,
      isOwnCaller: ({ terminalId, session }) => terminalId === this.terminalId || this.hasSession(session),
      tell: (why, signal) => this.tell(why, signal),
      setNote: (note) => this.setNote(note),
    });
  }

  /** After a restart of the app, closes the questions of `codemux ask` whose askers are gone. */
  protected closeLostAsks(): void {
    for (const { id } of this.state.asks.filter(({ id }) => !this.parts.questions.mayBePending(id)))
      this.tracker.dispatch(Date.now(), 'its question did not outlast the restart', { type: 'askClosed', id });
  }

  /** The refusal of a prompt while the agent waits for the user. */
  protected blockedError(): CodemuxError {
    const question = asTitle(describe(this.state).detail ?? 'a dialog is open');
    const pending = this.pendingQuestion;
    const window = 'answer that first';
    const cli = pending ? `the user can answer it with codemux answer ${pending.id}` : window;
    return new CodemuxError('agent_blocked', `${this.id} is waiting for an answer ("${question}")`, { cli, window });
  }
}
