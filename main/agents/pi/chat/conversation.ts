// Follows Pi's events through a turn. A turn lasts while Pi runs, handles a prompt or waits at a dialog.
import * as z from 'zod';
import { asTitle } from '../../../../protocol/text';
import { causeOf } from '../../shared/cause';
import type { DriverContext, DriverPrompt } from '../../shared/chat/driver';
import type { Message } from '../../shared/chat/messages';
import { textAt } from '../../shared/payload';
import { runBuiltIn } from './commands';
import { plainText } from './content';
import { type Dialog, Dialogs, dialogIn } from './dialogs';
import { EarlyDialogs } from './early-dialogs';
import { reportIn } from './extension';
import { Messages } from './messages';
import { noticeOf } from './notices';
import { Refusal, type Rpc } from './rpc';
import type { Session } from './session';
import { Tools } from './tools';

const queueSchema = z.object({ steering: z.array(plainText) });

export class Conversation {
  readonly dialogs: Dialogs;
  readonly earlyDialogs: EarlyDialogs;
  private readonly tools: Tools;
  private readonly messages: Messages;
  /** From `agent_start` until `agent_settled`, which comes after all retries. */
  private isRunning = false;
  /** The prompts and commands that Pi has not yet accepted or carried out. */
  private unanswered = 0;
  private isInterrupted = false;
  private failure: string | null = null;

  constructor(
    private readonly context: DriverContext,
    private readonly rpc: Rpc,
    private readonly session: Session,
  ) {
    this.dialogs = new Dialogs(context.emit, rpc, () => this.endIfIdle());
    this.earlyDialogs = new EarlyDialogs(context);
    this.tools = new Tools(context);
    this.messages = new Messages(context);
  }

  /** Pi now reads its input. */
  started(): void {
    for (const dialog of this.earlyDialogs.release()) this.ask(dialog);
  }

  prompt(prompt: DriverPrompt): void {
    this.beginTurn();
    const told = runBuiltIn(prompt.text, this.rpc, this.session) ?? this.send(prompt, 'followUp');
    void this.holdTurn(
      told.then(
        (text) => void (text && this.context.emit({ type: 'notice', text })),
        (error: Error) => {
          this.failure = causeOf(error.message);
        },
      ),
    );
  }

  /** If the run has just ended, Pi starts another for this prompt, and the turn continues. */
  async steer(prompt: DriverPrompt): Promise<boolean> {
    if (!this.isRunning || this.isInterrupted) return false;
    return this.holdTurn(
      this.send(prompt, 'steer').then(
        () => true,
        () => false,
      ),
    );
  }

  async interrupt(): Promise<void> {
    this.isInterrupted = true;
    // Pi keeps its queue through an abort, and would read it in the next turn.
    const cleared = this.rpc.call('clear_queue', {}, queueSchema).then(({ steering }) => {
      for (const text of steering) this.context.emit({ type: 'notice', text: `Not read: “${asTitle(text)}”` });
    });
    const aborted = this.rpc.run('abort');
    // The abort goes first, or Pi would tell the model of a cancelled dialog and carry on.
    this.dialogs.withdrawAll();
    await Promise.all([cleared, aborted]);
  }

  take(event: Message): void {
    const { emit } = this.context;
    switch (event.type) {
      case 'agent_start':
        this.onRunStarted();
        break;
      case 'agent_settled':
        this.isRunning = false;
        this.isInterrupted ||= event.aborted === true;
        this.endIfIdle();
        break;
      case 'message_update':
        this.messages.updated(event);
        break;
      case 'message_end':
        this.onMessage(event);
        break;
      case 'tool_execution_start':
        this.tools.started(event);
        break;
      case 'tool_execution_update':
        this.tools.updated(event);
        break;
      case 'tool_execution_end':
        this.tools.ended(event, this.isInterrupted);
        break;
      case 'auto_retry_start':
      case 'summarization_retry_scheduled':
        emit({ type: 'retrying', cause: causeOf(textAt(event, 'errorMessage')) });
        break;
      default:
        this.onOther(event);
    }
  }

  private async send({ text, images }: DriverPrompt, streamingBehavior: 'steer' | 'followUp'): Promise<null> {
    const pictures = images.map(({ type, data }) => ({ type: 'image', data, mimeType: type }));
    await this.rpc.run('prompt', { message: text, images: pictures, streamingBehavior });
    return null;
  }

  private async holdTurn<Result>(work: Promise<Result>): Promise<Result> {
    this.unanswered++;
    const result = await work;
    this.unanswered--;
    this.endIfIdle();
    return result;
  }

  private beginTurn(): void {
    this.isInterrupted = false;
    this.failure = null;
    this.dialogs.askAgain();
  }

  private onRunStarted(): void {
    this.isRunning = true;
    if (!this.context.isInTurn()) {
      this.context.emit({ type: 'turnStarted' });
      this.beginTurn();
    }
    // An abort that comes before the run has begun does nothing.
    if (this.isInterrupted) this.inBackground(this.rpc.run('abort'));
  }

  private onMessage(event: Message): void {
    const reply = this.messages.ended(event);
    if (reply) this.failure = reply.stopReason === 'error' ? causeOf(reply.errorMessage ?? null) : null;
    if (reply || textAt(event, 'message.role') === 'user') this.inBackground(this.session.refreshUsage());
  }

  private onOther(event: Message): void {
    const dialog = event.type === 'extension_ui_request' && dialogIn(event);
    const text = noticeOf(event);
    if (text) this.context.emit({ type: 'notice', text });
    if (event.type === 'compaction_end') this.inBackground(this.session.refreshUsage());
    if (dialog && !this.earlyDialogs.hold(dialog)) this.ask(dialog);
    const report = reportIn(event);
    if (report?.type === 'before_write') this.tools.willOverwrite(report.toolCallId, report.content);
    if (report?.type === 'dialogs_closed') {
      this.earlyDialogs.dropAll();
      this.dialogs.withdrawAll();
    }
  }

  private ask(dialog: Dialog): void {
    this.dialogs.add(dialog, this.tools.questioned());
    if (this.isInterrupted && this.context.isInTurn()) this.dialogs.withdrawAll();
  }

  private get isIdle(): boolean {
    return this.context.isInTurn() && !this.isRunning && this.unanswered === 0 && !this.dialogs.areOpen;
  }

  private endIfIdle(): void {
    if (this.isIdle) this.inBackground(this.end());
  }

  private async end(): Promise<void> {
    await Promise.all([this.session.refreshOptions(), this.session.refreshUsage()]);
    // Pi accepts a prompt before it sends `agent_start`, and an extension's command may have started a run too.
    const { isStreaming } = await this.session.state();
    if (isStreaming || !this.isIdle) return;
    const { emit } = this.context;
    if (this.failure && !this.isInterrupted) emit({ type: 'turnEnded', outcome: 'failed', cause: this.failure });
    else emit({ type: 'turnEnded', outcome: this.isInterrupted ? 'interrupted' : 'finished' });
  }

  /** If Pi has exited, the chat reports that itself. */
  private inBackground(work: Promise<void>): void {
    work.catch((error) => error instanceof Refusal && this.context.emit({ type: 'broken', cause: error.message }));
  }
}
