// Translates the notifications and requests of `codex app-server` into chat events.
import * as z from 'zod';
import { DENY } from '../../../../protocol/choices';
import type { Answer, Asking } from '../../../../protocol/questions';
import type { DriverContext } from '../../shared/chat/driver';
import { unshowableForm } from '../../shared/chat/forms';
import { OpenRequests } from '../../shared/chat/requests';
import { ALWAYS, denialOf } from '../../shared/permission';
import type { UsageReport } from '../../shared/usage';
import { type Listener, type RequestId, type Rpc, requestIdSchema } from '../rpc';
import { type Exchange, exchangeOf } from './askings';
import type { Choices } from './choices';
import { Commands } from './commands';
import { type Change, cardOf, type Item, itemOf } from './items';
import { progressOf } from './progress';
import { scriptOf } from './script';
import { Subagents } from './subagents';
import { interruptTurn, Turns, turnSchema } from './turns';

const threadSchema = z.object({ threadId: z.string() });
const turnNotificationSchema = z.object({ turn: turnSchema });
const itemNotificationSchema = z.object({ item: z.looseObject({ type: z.string() }) });
const askedCallSchema = z.object({ itemId: z.string() }).transform(({ itemId }) => ({ id: itemId }));
const resolvedSchema = z.object({ requestId: requestIdSchema });
const serverSchema = z.object({ serverName: z.string() });
const warningSchema = z.object({ message: z.string() });

const withoutReason = (one: Asking): Asking => (one.kind === 'permission' ? { ...one, takes_text: false } : one);

export class Conversation implements Listener {
  turns: Turns;
  /** The main thread's usage, as Codex last reported it. */
  usage: UsageReport = {};
  private readonly requests: OpenRequests;
  private readonly commands: Commands;
  private readonly subagents: Subagents;
  private readonly changes = new Map<string, Change[]>();
  /** The main threads from before `/new`, whose commands still have cards. */
  private readonly earlierThreads = new Set<string>();
  private readonly warnings = new Set<string>();
  /** Subagents that were interrupted before their turn began. */
  private readonly toInterrupt = new Set<string>();

  constructor(
    private readonly context: DriverContext,
    private readonly rpc: Rpc,
    private main: string,
    private readonly choices: Choices,
  ) {
    this.requests = new OpenRequests(context.emit);
    this.turns = new Turns(context, rpc, main, choices, this.requests);
    this.commands = new Commands(context.emit, rpc);
    this.subagents = new Subagents(context.emit);
  }

  get threadId(): string {
    return this.main;
  }

  answer = (id: string, answer: Answer): void => this.requests.answer(id, answer);
  stop = (id: string): Promise<boolean> => this.commands.stop(id);

  /** Goes on in a new thread. The background commands of the old one keep running. */
  moveTo(thread: string): void {
    const { context, rpc } = this;
    this.earlierThreads.add(this.main);
    this.main = thread;
    this.usage = {};
    this.turns = new Turns(context, rpc, thread, this.choices, this.requests);
    context.emit({ type: 'session', id: thread });
  }

  async interrupt(): Promise<void> {
    // Interrupt the main thread first, or it would treat the interrupted subagents as finished and carry on.
    await this.turns.interrupt();
    const interrupts = this.subagents
      .atWork()
      .map(([thread, turn]) => (turn ? interruptTurn(this.rpc, thread, turn) : this.toInterrupt.add(thread)));
    await Promise.all(interrupts);
  }

  notified(method: string, params: unknown): void {
    if (method === 'account/rateLimits/updated') this.turns.rateLimitsUpdated(z.looseObject({}).parse(params));
    const thread = threadSchema.safeParse(params).data?.threadId;
    if (!thread) return;
    if (method === 'turn/started') this.onTurnStarted(thread, turnNotificationSchema.parse(params).turn.id);
    else if (method === 'turn/completed') this.onTurnCompleted(thread, turnNotificationSchema.parse(params).turn);
    else if (method === 'thread/closed' && thread !== this.main) this.onSubagentEnded(thread);
    else if (method === 'serverRequest/resolved')
      this.requests.withdraw(String(resolvedSchema.parse(params).requestId));
    else if (method === 'warning') this.warn(warningSchema.parse(params).message);
    else if (method === 'item/started' || method === 'item/completed') {
      const item = itemOf(itemNotificationSchema.parse(params).item);
      if (item) this.onItem(thread, item, method === 'item/completed');
    } else {
      const event = progressOf(method, params);
      if (event?.type === 'usage' && thread === this.main) this.usage = event;
      if (event) this.context.emit(thread === this.main ? event : { type: 'activity' });
    }
  }

  requested(id: RequestId, method: string, params: unknown): void {
    let exchange: Exchange;
    try {
      exchange = exchangeOf(method, params, this.context.cwd, (item) => this.changes.get(item));
    } catch {
      this.turnDown(id, method, params);
      return;
    }
    const thread = threadSchema.safeParse(params).data?.threadId;
    const subagent = thread === this.main ? undefined : thread;
    const { askings } = exchange;
    this.requests.add(String(id), {
      call: askedCallSchema.safeParse(params).data,
      subagent,
      // Codex's refusal has no field for a reason. The reason is sent as a message, and only the main thread accepts
      // those.
      askings: subagent && Array.isArray(askings) ? askings.map(withoutReason) : askings,
      settle: (answers) => {
        const [first] = answers;
        if (first?.choices[0] === DENY.id && first.text) this.turns.giveReason(denialOf(first));
        if (first?.choices[0] === ALWAYS.id) this.context.emit({ type: 'grantedForSession' });
        this.rpc.reply(id, exchange.reply(answers));
      },
    });
  }

  private turnDown(id: RequestId, method: string, params: unknown): void {
    const server = serverSchema.safeParse(params).data?.serverName;
    if (server) {
      this.rpc.reply(id, { action: 'cancel' });
      this.context.emit({ type: 'notice', text: unshowableForm(server) });
    } else {
      this.rpc.refuse(id, `Codemux cannot put this ${method} to the user.`);
      this.warn(`${this.context.label} asked for something that a chat cannot give (${method}), and was told so.`);
    }
  }

  private onTurnStarted(thread: string, turn: string): void {
    this.commands.turnStarted(thread);
    if (thread === this.main) this.turns.started(turn);
    else this.subagents.turnStarted(thread, turn);
    if (this.toInterrupt.delete(thread)) void interruptTurn(this.rpc, thread, turn);
  }

  private onTurnCompleted(thread: string, turn: z.infer<typeof turnSchema>): void {
    this.commands.turnEnded(thread, turn.status === 'interrupted');
    if (thread === this.main) this.turns.completed(turn);
    else this.onSubagentEnded(thread);
  }

  private onSubagentEnded(thread: string): void {
    this.requests.withdrawAllOf(thread);
    this.subagents.ended(thread);
  }

  private onItem(thread: string, item: Item, isComplete: boolean): void {
    const { id } = item;
    const isMain = thread === this.main || this.earlierThreads.has(thread);
    const card = cardOf(item, isComplete, this.context.cwd);
    this.subagents.noteItem(item);
    if (item.type === 'fileChange') {
      if (isComplete) this.changes.delete(id);
      else this.changes.set(id, item.changes);
    }
    if (card && isComplete && this.commands.ended(id)) card.state = 'stopped';
    if (!isMain) this.context.emit({ type: 'activity' });
    else if (card) this.context.emit({ type: 'tool', id, ...card });
    else if (isComplete) this.onWords(item);
    if (item.type === 'commandExecution' && !isComplete) {
      this.commands.started(id, { threadId: thread, script: scriptOf(item.command), hasCard: isMain });
    }
  }

  private onWords(item: Item): void {
    const say = (role: 'assistant' | 'thinking', text: string) =>
      text.trim() && this.context.emit({ type: 'text', id: item.id, role, text, whole: true });
    if (item.type === 'agentMessage') say('assistant', item.text);
    else if (item.type === 'reasoning') say('thinking', [...item.summary, ...item.content].join('\n\n'));
    else if (item.type === 'plan') this.turns.proposed(item.text);
    else if (item.type === 'contextCompaction')
      this.context.emit({ type: 'notice', text: 'The conversation was compacted.' });
  }

  /** Codex repeats its warnings at every turn. */
  private warn(text: string): void {
    if (!this.warnings.has(text)) this.context.emit({ type: 'notice', text });
    this.warnings.add(text);
  }
}
