// A pane whose agent is driven through its machine protocol, and has no terminal.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { CodemuxError } from '../../../protocol/errors';
import type { ChatPaneView } from '../../../protocol/view';
import { definitionOf } from '../../agents/definitions';
import type { Choice } from '../../agents/shared/chat/driver';
import { needsUser } from '../../status/state';
import { argvOf, type ProcessInfo } from '../../system/processes';
import type { Abilities } from '../abilities';
import type { LaunchRequest } from '../launcher';
import { Pane, type PaneParts, type PaneWorkspace } from '../pane';
import type { PaneRecord } from '../record';
import { hasMovableSessions } from '../resume/movable';
import { lastLinesOf } from './as-text';
import { Chat } from './chat';
import { checkTaken } from './options';
import { planFor } from './plan';

export class ChatPane extends Pane {
  readonly kind = 'chat';
  readonly isLive = true;
  readonly chat: Chat;
  readonly agent: string;
  private readonly label: string;
  /** The time of the latest status or result that the earlier run of the app had saved about a running agent. */
  private readonly lastKnownAt: number;
  private readonly monitors = this.createMonitors({
    endable: () => this.endable(),
    stopTask: async (id) => !!(await this.agentRun?.stop(id)),
  });

  protected readonly abilities: Abilities = {
    prompts: {
      send: async ({ text, shell, picture }, observe) => {
        if (shell) throw new CodemuxError('refused', `${this.id} is a chat; leave out --shell to prompt it`);
        if (needsUser(this.state)) throw this.blockedError();
        const { store, images } = this.chat;
        const attached = picture && store.current.options.takes_images ? [readFileSync(picture, 'base64')] : [];
        const before = observe();
        this.chat.submit({ text, images: attached.map((data) => images.store('image/png', data)) });
        return before;
      },
    },
    text: {
      read: async (lines) => {
        this.chat.store.checkVersion();
        return lastLinesOf(this.chat.transcript, lines);
      },
    },
    agent: {
      monitors: this.monitors,
      process: () => this.agentRun?.process?.ref ?? null,
      interrupt: async () => this.chat.conversation.interrupt(),
    },
  };

  constructor(record: Extract<PaneRecord, { kind: 'chat' }>, workspace: PaneWorkspace, parts: PaneParts) {
    super(record, workspace, parts);
    const { agent, terminal_id: terminalId } = record;
    const { manifests, launcher, notices, questions } = parts;
    const label = manifests.find(agent)?.label ?? agent;
    this.agent = agent;
    this.label = label;
    const { agentShell } = launcher;
    const environment = () => launcher.environmentFor(this);
    this.chat = new Chat({
      ...{ paneId: this.id, agent, label, tracker: this.tracker, notices, questions, keepers: parts.chatKeepers },
      folder: path.join(parts.chatsFolder, this.terminalId),
      trustFile: path.join(parts.chatsFolder, 'trust.json'),
      cwd: () => this.cwd,
      isClosed: () => this.closed,
      plan: async (saved, trustFile) => {
        const planParts = { terminalId, agent, label, cwd: this.cwd, manifests, agentShell, environment };
        const plan = await planFor(planParts, saved, trustFile);
        if (plan.resume) parts.refuseIfOpenElsewhere(this.id, plan.resume);
        return plan;
      },
      beforePrompt: (text) => parts.turnFeed.beforePrompt(this, text),
      withUndoNote: (text) => parts.turnFeed.withUndoNote(this, text),
      publish: () => this.publishPane(),
      onUsage: (report) => this.meter.report(report),
      onCommandOutput: (output) => this.monitors.applyPrintedRequests(output),
    });
    const { live, state } = this.chat.store.current.checkpoint?.evidence ?? {};
    this.lastKnownAt = live ? Math.max(live.shown.since, state?.result?.at ?? 0) : Infinity;
    this.tracker.arrived(Date.now(), agent);
    this.updated.on(() => {
      this.chat.conversation.followDeadlines();
      this.chat.viewers.sendSoon();
    });
  }

  get pid(): number | null {
    return this.agentProcess?.pid ?? null;
  }

  /** The pid of the chat keeper, while that runs this chat's agent. */
  get keeperPid(): number | null {
    return this.agentRun?.link?.pid ?? null;
  }

  /** A new chat starts its agent at once, to learn which models it offers, or that the user is signed out. */
  async start({ cwd, prompt }: LaunchRequest): Promise<void> {
    this.fields.cwd = cwd;
    this.publish();
    this.chat.conversation.connect();
    if (prompt?.trim()) this.chat.submit({ text: prompt.trim(), images: [] });
  }

  /**
   * Like `start`, but rejects and sends nothing unless the agent has taken this model and mode. What the user has
   * chosen in the chat since an earlier try comes first.
   */
  async startWith(request: LaunchRequest, choice: Choice): Promise<void> {
    const { store, conversation } = this.chat;
    const { model, mode, effort } = store.current.chosen;
    const chosen = { model: model ?? choice.model ?? null, mode: mode ?? choice.mode ?? null, effort };
    if (chosen.model || chosen.mode) {
      store.change({ chosen });
      const driver = await conversation.connect().ready;
      if (this.closed) return;
      if (!driver) throw new Error(this.state.result?.text ?? `${this.label} ended as it started`);
      checkTaken(store.current, chosen);
    }
    await this.start(request);
  }

  async restore(): Promise<void> {
    this.isCatchingUp = true;
    await this.chat.restore();
    this.isCatchingUp = false;
    this.closeLostAsks();
    this.monitors.poll();
    this.publish();
  }

  async reopen(): Promise<void> {
    await this.chat.reopen();
    this.publish();
  }

  override aroseWhileAway(at: number): boolean {
    return at > this.lastKnownAt;
  }

  /** A poll judges by the present, so it must not come before the events from while the app was away. */
  override poll(sleptMs: number): void {
    if (!this.isCatchingUp) super.poll(sleptMs);
  }

  async currentFolder(): Promise<string> {
    return this.cwd;
  }

  /** A chat has its session also while no agent runs, since the next prompt resumes it. */
  holdsSession(id: string): boolean {
    return this.chat.store.current.session === id;
  }

  running(): string[] {
    const { background, subagents } = this.chat.conversation.underway;
    const turn = this.chat.busy ? [`${this.label}'s turn`] : [];
    return [...turn, ...[...subagents.values()].map(({ description }) => description), ...background.values()];
  }

  async shutDown(options: { end: boolean }): Promise<void> {
    const ended = this.chat.shutDown(options);
    // The latest usage may not have been saved yet.
    this.publish();
    this.fields.closed = true;
    await ended;
  }

  view(): ChatPaneView {
    const { kind, agent, label } = this;
    const { title, session } = this.chat.store.current;
    const canMove = !!title && !!session && hasMovableSessions(this.parts.manifests.find(agent));
    return { kind, ...this.commonView(title), agent, label, can_move_session: canMove || undefined };
  }

  /** The chat's own files are saved first. */
  protected override publish(): void {
    this.chat.saver.save({ pane: true });
  }

  /** A chat saves the session to resume in its own file. */
  protected savedResumable() {
    return null;
  }

  protected pollProcesses(): void {
    this.monitors.poll();
  }

  protected dispose(): Promise<void> {
    return this.chat.close();
  }

  /**
   * The processes that the Stop button may end. Many agents run as a launcher and a child process, and Stop must end
   * neither.
   */
  private endable(): ProcessInfo[] {
    const descendants = this.agentRun?.descendants() ?? [];
    return descendants.filter(({ pid }) => !this.parts.manifests.runBy(argvOf(pid)));
  }

  private publishPane(): void {
    if (!this.closed && this.agentRun?.driver && definitionOf(this.agent)?.usage?.log?.inChats)
      this.meter.followLog(() => this.parts.launcher.loginEnvironment);
    super.publish();
  }

  private get agentRun() {
    return this.chat.conversation.agentRun;
  }
}
