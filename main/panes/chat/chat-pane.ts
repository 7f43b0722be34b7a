// A pane whose agent is driven through its machine protocol, and has no terminal.
import { CodemuxError } from '../../../protocol/errors';
import { needsUser } from '../../status/state';
import { argvOf, type ProcessInfo, type ProcessRef } from '../../system/processes';
import type { Excerpt } from '../../terminals/types';
import type { PaneRecord } from '../../workspaces/layout';
import type { LaunchRequest } from '../launcher';
import { Monitors } from '../monitors';
import { type Contents, type Delivery, Pane, type PaneParts } from '../pane';
import { blockedError } from '../terminal/readiness';
import { lastLinesOf } from './as-text';
import { Chat } from './chat';

export class ChatPane extends Pane {
  readonly label: string;
  readonly chat: Chat;
  readonly isLive = true;
  readonly monitors: Monitors = new Monitors(this, {
    endable: () => this.endable(),
    stopTask: async (id) => !!(await this.provider?.stop(id)),
  });

  constructor(
    readonly agent: string,
    record: PaneRecord,
    workspaceFolder: string,
    parts: PaneParts,
  ) {
    super(record, workspaceFolder, parts);
    this.label = parts.manifests.find(agent)?.label ?? agent;
    this.tracker.arrived(Date.now(), agent);
    this.chat = new Chat(this);
  }

  get agentProcess(): ProcessRef | null {
    return this.provider?.process?.ref ?? null;
  }

  get pid(): number | null {
    return this.agentProcess?.pid ?? null;
  }

  /** A new chat starts its provider at once, which tells its models, or that it is signed out. */
  async start({ cwd, prompt }: LaunchRequest): Promise<void> {
    this.cwd = cwd;
    this.publish();
    this.chat.conversation.connect();
    if (prompt?.trim()) this.chat.submit({ text: prompt.trim(), images: [] });
  }

  /** Its provider waits for the next prompt. */
  revive(): void {
    if (this.chat.hasOpenTurn) void this.chat.cutOff();
    else this.chat.followUps.hold();
    this.publish();
  }

  /** A turn that closing cut off is the user's doing, and so no failure. */
  async reopen(): Promise<void> {
    await this.chat.conversation.disconnect(null);
    this.publish();
  }

  async currentFolder(): Promise<string> {
    return this.cwd;
  }

  running(): string[] {
    const { background, subagents } = this.chat.conversation.underway;
    const turn = this.chat.busy ? [`${this.label}'s turn`] : [];
    return [...turn, ...[...subagents.values()].map(({ description }) => description), ...background.values()];
  }

  async deliver<Before>({ text, shell }: Delivery, observe: (pane: Pane) => Before): Promise<Before> {
    if (shell) throw new CodemuxError('refused', `${this.id} is a chat; leave out --shell to prompt it`);
    if (needsUser(this.state)) throw blockedError(this);
    const before = observe(this);
    this.chat.submit({ text, images: [] });
    return before;
  }

  async read(lines: number): Promise<Excerpt> {
    this.chat.memory.checkVersion();
    return lastLinesOf(this.chat.transcript, lines);
  }

  async letGo(): Promise<void> {
    const ended = this.chat.cutOff();
    this.closed = true;
    await ended;
  }

  protected contents(): Contents {
    const { agent, label, chat } = this;
    const { title } = chat.memory.current;
    return { title, process: null, busy: true, ended: null, resume: null, chat: { agent, label } };
  }

  /** The chat is one occupant, however often its provider starts. */
  protected keepsakes() {
    return { process: null, settledSerial: null, resumable: null };
  }

  protected poll(): void {
    this.monitors.poll();
  }

  protected release(): Promise<void> {
    return this.chat.close();
  }

  /** Many agents are a launcher and its child, which Stop must not end. */
  private endable(): ProcessInfo[] {
    const descendants = this.provider?.process?.descendants() ?? [];
    return descendants.filter(({ pid }) => !this.parts.manifests.runBy(argvOf(pid)));
  }

  private get provider() {
    return this.chat.conversation.provider;
  }
}

export function asChat(pane: Pane): Chat {
  if (pane instanceof ChatPane) return pane.chat;
  throw new CodemuxError('refused', `${pane.id} is a terminal, and not a chat`);
}
