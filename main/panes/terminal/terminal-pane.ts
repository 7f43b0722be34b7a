// A pane with a terminal. It connects the helpers in this folder, and publishes what they change.

import { homedir } from 'node:os';
import path from 'node:path';
import { CodemuxError, messageOf } from '../../../protocol/errors';
import type { TerminalPaneView } from '../../../protocol/view';
import type { Hook } from '../../agents/shared/adapter';
import type { HistoryLaunch } from '../../agents/shared/history';
import { type Handover, handoverOf } from '../../status/handover';
import { holdsFailedSession } from '../../status/limit';
import { isBlocked } from '../../status/state';
import { Emitter } from '../../system/emitter';
import { isFolder } from '../../system/files';
import { argvOf, cwdOf, descendantsOf, isAlive, type ProcessRef } from '../../system/processes';
import { encodeKey } from '../../terminals/keeper/input';
import type { Recorded, TerminalEvent, TerminalInfo } from '../../terminals/types';
import type { Abilities } from '../abilities';
import { savedEvidenceOf } from '../evidence/saved-evidence';
import { programName, runningIn } from '../foreground';
import type { LaunchRequest } from '../launcher';
import { Pane, type RestoreOptions } from '../pane';
import { hasMovableSessions } from '../resume/movable';
import type { Resumable } from '../resume/resumable';
import { runningInPanes } from '../running';
import { untilPane, waitLimits } from '../wait';
import { EvidenceCollector } from './evidence-collector';
import { HeldBackPrompt } from './held-back-prompt';
import type { ShownTerminal } from './inner-view';
import { interruptKeys } from './interrupt-keys';
import { Jobs } from './jobs';
import { LastPrompt } from './last-prompt';
import { PaneTerminal } from './pane-terminal';
import { ProcessEnds } from './process-ends';
import { PromptWatch } from './prompt-watch';
import { mayBeAtQuestion } from './readiness';
import { Restart } from './restart';
import { Resumption } from './resumption';
import { type Exit, Runner } from './runner';
import { SessionLog } from './session-log';
import { terminalStopTargets } from './stop-targets';
import { TypedLine } from './typed-line';
import { Typing } from './typing';

const PLAIN_KEYBOARD = { applicationCursor: false, bracketedPaste: false, kittyFlags: 0 };

/** An agent that already runs, and that a pane begins to show. */
export interface ArrivingAgent {
  handover: Handover;
  process: ProcessRef;
}

export type PaneEvent = Exclude<TerminalEvent, { type: 'trouble' | 'hook' }>;

/** What attribution has learned about a hook. */
export interface HookSource {
  /** The process that runs the agent's commands, if the agent's own process does not. */
  host?: number;
  /** The hook's process and its ancestors. */
  lineage: ProcessRef[];
  /** The hook descends from the process that this pane started. */
  isFromOwnTerminal: boolean;
  /** Absent for a hook that was posted straight to the app. */
  recorded?: Recorded;
}

export class TerminalPane extends Pane {
  readonly kind = 'terminal';
  /** The pane has received keystrokes that may change what it shows, or its terminal has changed. */
  readonly used = new Emitter();
  readonly terminal = new PaneTerminal(this.terminalId, this.parts.terminals, () => this.state.agent !== null);
  readonly lastPrompt = new LastPrompt();
  readonly sessions = new SessionLog(path.join(this.parts.historyFolder, this.terminalId), this.parts.notices);
  /**
   * Set while `restore` waits for a keeper (the process that holds the terminals) that does not answer and may hold
   * this pane's terminal.
   */
  private postponedRestore: RestoreOptions | null = null;

  private readonly collector = new EvidenceCollector(
    this.terminalId,
    this.tracker,
    this.parts,
    () => this.publish(),
    this.terminal.inner,
  );
  private readonly afterRestart = new Restart(this.tracker, this.saved);
  private readonly jobs = new Jobs(this.tracker);
  private readonly typedLine = new TypedLine();
  private readonly promptWatch = new PromptWatch({
    tracker: this.tracker,
    terminal: this.terminal,
    typedLine: this.typedLine,
    tell: (why, signal) => this.tell(why, signal),
  });
  private readonly runner: Runner = new Runner({
    paneId: this.id,
    terminal: this.terminal,
    terminals: this.parts.terminals,
    hasCustomShell: () => this.parts.launcher.hasCustomShell,
    mayStart: () => !this.closed && !this.postponedRestore,
    prepare: (request) => this.prepareLaunch(request),
    onFirstCommandEnded: (status) => {
      this.heldBackPrompt.replace(null);
      void this.ends.firstCommandEnded(status).then(() => this.publish());
    },
    onStartFinished: () => this.publish(),
    waitUntil: (condition, ms) => untilPane(this, condition, () => true, waitLimits(new AbortController().signal, ms)),
  });
  private readonly resumption: Resumption = new Resumption(this.saved?.resumable ?? null, {
    tracker: this.tracker,
    terminal: this.terminal,
    manifests: this.parts.manifests,
    agentProcess: () => this.agentProcess,
    cwd: () => this.cwd,
    command: () => this.runner.command,
    firstCommand: () => this.runner.firstCommand,
    agentShell: this.parts.launcher.agentShell,
    environment: () => this.parts.launcher.environmentFor(this),
    onLateChange: () => this.publish(),
  });
  private readonly typing: Typing = new Typing(
    this.parts.terminals,
    (data) => this.typed(data),
    {
      id: this.id,
      tracker: this.tracker,
      terminal: this.terminal,
      manifests: this.parts.manifests,
      runner: this.runner,
      typedLine: this.typedLine,
      agentProcess: () => this.agentProcess,
      readStateFile: () => this.collector.readStateFile(),
      blockedError: () => this.blockedError(),
    },
    (text) => this.parts.turnFeed.beforePrompt(this, text),
    (text) => this.parts.turnFeed.withUndoNote(this, text),
  );
  private readonly heldBackPrompt: HeldBackPrompt = new HeldBackPrompt(this.saved?.promptToType ?? null, {
    typing: this.typing,
    save: () => this.publish(),
    onFailure: (error) => this.setNote(`The first prompt was not sent: ${messageOf(error)}`),
  });
  private readonly monitors = this.createMonitors(
    terminalStopTargets({
      terminal: this.terminal,
      manifests: this.parts.manifests,
      hasAgent: () => this.state.agent !== null,
      agentProcess: () => this.agentProcess,
      processOf: (taskId) => this.jobs.processOf(taskId),
      pressCtrlC: () => this.parts.terminals.write(this.terminalId, '\x03'),
    }),
  );
  readonly ends: ProcessEnds = new ProcessEnds({
    tracker: this.tracker,
    terminal: this.terminal,
    terminals: this.parts.terminals,
    runner: this.runner,
    collector: this.collector,
    monitors: this.monitors,
    cwd: () => this.cwd,
    isClosed: () => this.closed,
    setNote: (note) => {
      this.fields.note = note;
    },
  });

  protected readonly abilities: Abilities = {
    prompts: this.typing,
    text: {
      read: async (lines, style) => {
        await this.runner.started();
        if (this.isHeld) return { text: this.state.firstPrompt?.detail ?? '', truncated: false };
        return this.parts.terminals.read(this.terminalId, lines, style);
      },
    },
    agent: {
      monitors: this.monitors,
      process: () => this.collector.process,
      interrupt: async () => this.pressKeys(interruptKeys(this.id, this.state, this.tracker.manifest)),
    },
  };

  get pid(): number | null {
    return this.terminal.pid;
  }

  get isLive(): boolean {
    return this.pid !== null;
  }

  /** What became of the command that the pane was started with. It is `cut` if its terminal has gone, as in a reboot. */
  get commandOutcome(): Exit | 'running' | 'cut' {
    return this.runner.commandExit ?? (this.postponedRestore || this.terminal.own?.shell === false ? 'running' : 'cut');
  }

  get isUnused(): boolean {
    return this.runner.isUnusedShell;
  }

  get canRetry(): boolean {
    const { result, session } = this.state;
    // An agent that waits for a reset may queue the prompt, and then do the work twice.
    const isWaiting = result?.limit?.agentContinues && !result.limit.hasReset;
    return !!this.manifest && holdsFailedSession(this.state) && !session?.headless && !isWaiting;
  }

  get resumable(): Resumable | null {
    return this.resumption.resumable;
  }

  view(): TerminalPaneView {
    const { foreground, isBusy } = this.terminal;
    const { resumable } = this;
    return {
      kind: this.kind,
      ...this.commonView(this.resumption.title),
      process: foreground && programName(foreground.argv),
      busy: isBusy,
      ended: this.runner.ended,
      resume: this.state.agent === null && !isBusy ? this.resumption.offer : null,
      can_retry: this.canRetry,
      can_move_session: (resumable && hasMovableSessions(this.parts.manifests.find(resumable.agent))) || undefined,
    };
  }

  running(): string[] {
    return this.terminal.own ? runningIn(this.terminal.own, (pid) => this.agentLabelOf(pid)) : [];
  }

  /** The name of the agent that this job is, or that it wraps. */
  private agentLabelOf(job: number): string | undefined {
    const isAgent = ({ pid }: { pid: number }) => pid === this.agentProcess?.pid;
    const hasAgent = isAgent({ pid: job }) || descendantsOf(job).some(isAgent);
    return (this.parts.manifests.runBy(argvOf(job)) ?? (hasAgent ? this.tracker.manifest : null))?.label;
  }

  async currentFolder(): Promise<string> {
    const own = await this.terminal.sync().catch(() => null);
    await this.terminal.inner.refresh();
    return this.terminal.inner.current?.cwd ?? own?.cwd ?? this.cwd;
  }

  async start(request: LaunchRequest): Promise<void> {
    this.refuseIfStalled();
    await this.runner.startOrThrow(request);
  }

  /** Ends the pane's shell, if it has one, and starts `request` in its place. */
  async replaceShell(request: LaunchRequest): Promise<void> {
    await this.runner.started();
    this.refuseIfStalled();
    await this.runner.replaceShell(request);
  }

  /** Starts a shell in a pane whose process has ended. */
  async restart(): Promise<void> {
    this.refuseIfHeld();
    return this.start({ cwd: this.cwd });
  }

  async restore(options: RestoreOptions): Promise<void> {
    const { own } = this.terminal;
    if (own) {
      await this.catchUp(own);
    } else if (this.parts.terminals.stallOf(this.terminalId)) {
      this.postponedRestore = options;
      this.checkKeeper();
    } else if (!this.isHeld) {
      const session = options.autoResume ? this.resumption.resumableWithoutAsking : null;
      this.collector.left(false, 'its terminal did not outlast the restart', 'The terminal ended');
      void this.runner.start(session ?? { cwd: this.cwd }, options.schedule);
    }
    this.publish();
  }

  override aroseWhileAway(at: number): boolean {
    return this.afterRestart.aroseWhileAway(at);
  }

  async reopen(): Promise<void> {
    if (this.isHeld) return;
    this.collector.left(true, 'you closed its pane');
    return this.runner.start({ cwd: this.cwd });
  }

  /** Resumes the session on offer. With `force`, it also does so if some launch options cannot be repeated. */
  async resume(force = false): Promise<void> {
    await this.runner.started();
    this.refuseIfStalled();
    const [job] = await runningInPanes([this]);
    if (this.resumable) this.parts.refuseIfOpenElsewhere(this.id, this.resumable.session);
    await this.runner.replaceShell(this.resumption.check({ paneId: this.id, job, force }));
    this.publish();
  }

  /** Makes this the session that `resume` starts. */
  offerResume(resumable: Resumable): void {
    this.resumption.resumable = resumable;
    this.publish();
  }

  /** Some agents report a resumed session only with its next prompt. Until then, their command line names it. */
  holdsSession(id: string): boolean {
    const { agent, session } = this.state;
    if (this.agentProcess && !isAlive(this.agentProcess)) return false;
    if (agent !== null && session) return session.id === id;
    const words = [...(this.terminal.foreground?.argv ?? []), ...(this.runner.firstCommand?.command ?? [])];
    return words.some((word) => word === id || word.endsWith(`=${id}`));
  }

  declineResume(): void {
    this.resumption.decline();
    this.publish();
  }

  /** Shows whether the terminal's keeper answers. Once it does, a `restore` that had to wait for it goes on. */
  checkKeeper(): void {
    const postponed = this.postponedRestore;
    const stall = postponed || this.terminal.own ? this.parts.terminals.stallOf(this.terminalId) : null;
    if (stall === this.state.stall) return;
    this.tell(stall ? 'its keeper does not answer' : 'the wait for its keeper is over', { type: 'stalled', stall });
    if (stall || !postponed) return;
    this.postponedRestore = null;
    void this.restore(postponed);
  }

  /** Writes what the user has typed in a window. */
  write(data: string, binary?: boolean): void {
    if (data.includes('\r')) this.isDrivenByAgent = false;
    this.parts.terminals.write(this.terminalId, data, binary);
    this.typed(data);
  }

  /** Presses keys that are named as tmux names them. */
  async pressKeys(keys: string[]): Promise<void> {
    this.refuseIfHeld();
    const presses = keys.map((key) => encodeKey(key, PLAIN_KEYBOARD));
    await this.runner.started();
    // As in the window, Enter restarts a pane whose process has ended.
    if (this.runner.ended && presses.includes('\r')) return this.restart();
    // Sync first, so that if the keeper does not answer, this fails before the keys count as evidence.
    await this.terminal.sync();
    for (const data of presses) this.typed(data);
    await this.parts.terminals.press(this.terminalId, keys);
  }

  mayBeAtQuestion(): Promise<boolean> {
    return mayBeAtQuestion(this.state, this.terminal);
  }

  hook(agent: string, hook: Hook, source: HookSource): void {
    const { recorded, isFromOwnTerminal } = source;
    this.applyOnce(recorded, 'hook', () => {
      this.applyHook(agent, hook, source);
      this.tracker.update({ hookRoute: recorded ? (isFromOwnTerminal ? 'terminal' : 'shared') : 'unkept' });
    });
    this.publish();
  }

  terminalEvent(event: PaneEvent): void {
    if (event.type === 'lost') {
      this.resumption.terminalLost();
      this.ends.lost();
    } else this.applyOnce(event.recorded, 'terminal', () => this.applyEvent(event));
    this.runner.followShell();
    this.used.emit();
    this.publish();
  }

  /** The agent's status, for whoever follows it next. Jobs are left out, because only this pane would notice their end. */
  handover(): Handover {
    return handoverOf({ ...this.state, tasks: this.state.tasks.filter(({ id }) => !this.jobs.processOf(id)) });
  }

  /** The pane no longer shows its agent, which keeps running in another terminal. */
  releaseAgent(): void {
    // The session still runs, so this pane must not offer to start it a second time.
    this.resumption.forget();
    this.collector.movedOut();
    this.publish();
  }

  adoptAgent({ handover, process }: ArrivingAgent): void {
    this.collector.movedIn(handover, process);
    this.resumption.followSession();
    this.publish();
  }

  /**
   * From now on the pane shows the status of this inner terminal, or with null that of its own terminal.
   * `findAgent` is called after the switch, and may give an agent that already runs there. Gives the agent that it adopted.
   */
  showInner<Agent extends ArrivingAgent>(next: ShownTerminal | null, findAgent: () => Agent | undefined) {
    const before = this.terminal.inner.current;
    this.terminal.inner.current = next;
    const { shown } = this.terminal;
    if (!shown || shown.exit || (!before && !next)) return undefined;
    if (next && next.tty !== before?.tty) this.collector.switched(shown, next.relays);
    else this.collector.changed(shown);
    const agent = findAgent();
    if (agent) this.adoptAgent(agent);
    else this.publish();
    return agent;
  }

  async shutDown({ end }: { end: boolean }): Promise<void> {
    if (end) this.collector.left(true, 'you quit Codemux and its terminals');
    this.publish();
    this.fields.closed = true;
    if (end) await this.runner.started();
  }

  protected override publish(): void {
    if (this.closed) return;
    this.fields.cwd = this.terminal.shown?.cwd ?? this.cwd;
    if (this.state.agent !== null) this.terminal.awaitsAgent = false;
    this.resumption.followOccupant();
    this.sessions.follow(this.state, this.resumption.resumable, () => this.agentLaunch());
    this.promptWatch.follow();
    this.heldBackPrompt.follow(this.state);
    this.lastPrompt.follow(this.state);
    this.meter.followLog(() => this.collector.environment());
    super.publish();
  }

  protected override savedAgent() {
    // Until the keeper answers, the saved evidence has not been loaded, and must stay for then.
    const { evidence, progress } = this.postponedRestore ? (this.saved ?? {}) : savedEvidenceOf(this.tracker.evidence);
    return { evidence, progress, promptToType: this.heldBackPrompt.waiting ?? undefined };
  }

  protected savedResumable() {
    return this.resumption.resumable;
  }

  protected pollProcesses(): void {
    this.collector.poll();
    this.monitors.poll();
    this.jobs.poll();
  }

  protected dispose(): Promise<void> {
    this.collector.close();
    this.heldBackPrompt.replace(null);
    return this.runner.started().then(() => this.runner.forgetFirstCommand());
  }

  /** Takes over a terminal that has outlived the app, with the events that its keeper has kept meanwhile. */
  private async catchUp(terminal: TerminalInfo): Promise<void> {
    const { afterRestart, parts } = this;
    afterRestart.begin(terminal, this.terminal.journal !== null);
    this.isCatchingUp = true;
    await parts.terminals.caughtUp();
    this.isCatchingUp = false;
    const { shown } = this.terminal;
    if (!shown || this.closed) return;
    this.collector.catchUp(shown, afterRestart.isContinued);
    this.closeLostAsks();
    afterRestart.finish();
    this.poll(0);
    if (shown.exit) this.ends.exited(shown);
    else this.resumption.catchUp();
  }

  private applyOnce(recorded: Recorded | undefined, kind: 'hook' | 'terminal', apply: () => void): void {
    if (!recorded) apply();
    else if (this.afterRestart.isNew(recorded, kind)) this.collector.at(recorded, apply);
  }

  private applyHook(agent: string, hook: Hook, { host, lineage }: HookSource): void {
    const translation = this.collector.hook(agent, hook, lineage);
    this.meter.hook(hook);
    if (translation) {
      this.resumption.hooked(translation, hook.payload);
      this.jobs.follow(translation.jobs, host ?? this.collector.process?.pid);
      if (translation.output) this.monitors.applyPrintedRequests(translation.output);
      const started = translation.signals.find((signal) => signal.type === 'turnStarted');
      if (started) this.lastPrompt.turnStarted(started.text);
    }
  }

  private applyEvent(event: Exclude<PaneEvent, { type: 'lost' }>): void {
    if (event.type === 'missed') {
      const mayBeAffected = event.id !== null || this.tracker.evidence.hookRoute !== 'terminal';
      if (mayBeAffected && (this.state.agent !== null || this.terminal.isBusy)) this.collector.missed();
    } else if (event.type === 'reported') this.collector.reported(event.terminal);
    else if (!event.terminal.exit) this.collector.changed(this.terminal.inner.apply(event.terminal));
    // An earlier run of the app may have handled this exit, and started another process since.
    else if (event.terminal.pid === this.terminal.own?.pid) this.ends.exited(event.terminal);
  }

  /** Counts keys that are being sent to the terminal as evidence. */
  private typed(data: string): void {
    const before = this.state;
    const { inner } = this.terminal;
    this.runner.typed(data);
    if (inner.visible || data.includes('\r')) this.used.emit();
    if (!inner.receives(data)) return;
    this.promptWatch.typed(data);
    this.typedLine.note(data, this.terminal.foreground?.pid, isBlocked(before));
    this.tracker.input(Date.now(), data);
    if (this.state.agent !== null) this.lastPrompt.typed(data);
    if (this.state !== before) this.publish();
  }

  private agentLaunch(): HistoryLaunch {
    const pid = this.agentProcess?.pid;
    return { env: this.collector.environment(), argv: pid ? argvOf(pid) : [], cwd: (pid && cwdOf(pid)) || this.cwd };
  }

  private refuseIfStalled(): void {
    if (this.state.stall) throw new CodemuxError('unavailable', this.state.stall);
  }

  private async prepareLaunch(request: LaunchRequest) {
    const cwd = [request.cwd, this.workspaceFolder].find(isFolder) ?? homedir();
    const held = await this.parts.launcher.holdBackPrompt({ ...request, cwd });
    const [launch] = await Promise.all([
      this.parts.launcher.launch(this, held.request),
      request.prompt && this.parts.turnFeed.beforePrompt(this, request.prompt),
    ]);
    this.heldBackPrompt.replace(held.toType);
    this.fields.cwd = cwd;
    if (this.isHeld && request.command) this.tell('the task started its agent', { type: 'promptGiven' });
    if (cwd !== request.cwd) this.fields.note = `${request.cwd} is gone, so this pane has started in ${cwd}.`;
    return launch;
  }
}
