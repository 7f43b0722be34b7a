// Handles the events that OpenCode sends only over HTTP, and not over ACP. A subagent's permission request, or a
// question, blocks the turn until it is answered there.

import { messageOf } from '../../../../protocol/errors';
import type { Asking } from '../../../../protocol/questions';
import type { Requests } from '../../shared/chat/acp/requests';
import type { DriverContext } from '../../shared/chat/driver';
import { limitInStatus } from '../limits';
import { askingOf, type CallInput, callInputSchema, replyBodyOf } from '../permission';
import { usageOfMessage } from '../usage';
import type { Variant } from '../variant';
import type { BackgroundTasks } from './background';
import type { OpenCodeHttp } from './http';
import { eventSchema, type Permission, type Questions, taskSchema, toolPartSchema } from './schemas';

export class OpenCodeEvents {
  /** For each subagent's session, the main thread's tool call that started it. */
  private readonly owners = new Map<string, string>();
  private readonly open = new Map<string, AbortController>();
  /** The input of each running call, by its id. */
  private readonly inputs = new Map<string, CallInput>();

  constructor(
    private readonly variant: Variant,
    private readonly sessionId: string,
    private readonly server: OpenCodeHttp,
    private readonly context: DriverContext,
    private readonly requests: Requests,
    private readonly background: BackgroundTasks,
  ) {}

  take(raw: unknown): void {
    const known = eventSchema.safeParse(raw).data;
    if (!known) return;
    const { type, properties } = known;
    switch (type) {
      case 'permission.asked':
        // The main thread's permission requests arrive over ACP.
        if (properties.sessionID !== this.sessionId) void this.askPermission(properties);
        break;
      case 'question.asked':
        void this.askQuestions(properties);
        break;
      case 'permission.replied':
      case 'question.replied':
      case 'question.rejected':
        this.open.get(properties.requestID)?.abort();
        this.open.delete(properties.requestID);
        break;
      case 'suggestion.shown':
        // Kilo suggests a next step when its work is done. The turn does not end until the suggestion is dismissed.
        void this.reply(`/suggestion/${properties.id}/dismiss`, {});
        break;
      case 'session.status':
        this.onStatus(properties.sessionID, properties.status);
        break;
      case 'session.error':
        if (properties.sessionID === this.sessionId) this.background.mainFailed(properties.error.data.message);
        break;
      case 'message.updated':
        if (properties.sessionID === this.sessionId) void this.onMessageFinished(properties.info);
        break;
      case 'message.part.updated':
        this.onPart(properties.sessionID, properties.part);
    }
  }

  private onStatus(session: string, status: { type: string; message?: string }): void {
    const { type, message } = status;
    if (session !== this.sessionId) {
      if (type === 'idle') this.background.childIdle(session);
    } else if (type === 'idle') this.background.mainIdle();
    else this.background.mainBusy();
    // Kilo says `offline` where it cannot connect.
    if (message && type !== 'idle')
      this.context.emit({ type: 'retrying', cause: message, limit: limitInStatus({ status }, 'status') });
  }

  private async onMessageFinished(message: unknown): Promise<void> {
    const session = await this.server.get(`/session/${this.sessionId}`).catch(() => null);
    this.context.emit({ type: 'usage', ...usageOfMessage({ message, session }) });
  }

  private onPart(session: string, part: unknown): void {
    const owner = this.owners.get(session);
    if (owner) this.context.emit({ type: 'activity' });
    const call = toolPartSchema.safeParse(part).data;
    if (call?.state.status === 'running') this.inputs.set(call.callID, callInputSchema.parse(call.state.input));
    else if (call) this.inputs.delete(call.callID);
    const task = taskSchema.safeParse(part).data;
    if (task?.state.status !== 'running') return;
    const { input, metadata } = task.state;
    this.owners.set(metadata.sessionId, owner ?? task.callID);
    if (metadata.background && !owner) this.background.started(metadata.sessionId, task.callID, input.description);
  }

  private async askPermission(request: Permission): Promise<void> {
    const input = this.inputs.get(request.tool?.callID ?? '') ?? {};
    const asking = askingOf(request, this.variant, this.context.cwd, input);
    const answer = await this.requests.ask(asking, this.askOptions(request));
    if (!answer) return;
    await this.reply(`/permission/${request.id}/reply`, replyBodyOf(answer));
  }

  private async askQuestions(request: Questions): Promise<void> {
    const askings = request.questions.map(
      ({ question, options, multiple, custom = true }): Asking => ({
        kind: options.length > 0 ? 'choice' : 'text',
        text: question,
        choices: options.map(({ label, description }, index) => ({ id: `${index + 1}`, label, detail: description })),
        multiple,
        takes_text: custom,
      }),
    );
    const given = await this.requests.askEach(askings, this.askOptions(request));
    const answers = given?.map(({ choices, text }, index) => [
      ...(askings[index]?.choices ?? []).filter(({ id }) => choices.includes(id)).map(({ label }) => label),
      ...(text ? [text] : []),
    ]);
    if (answers) await this.reply(`/question/${request.id}/reply`, { answers });
  }

  private askOptions({ id, sessionID }: { id: string; sessionID: string }) {
    const withdrawal = new AbortController();
    this.open.set(id, withdrawal);
    return { subagent: this.owners.get(sessionID), signal: withdrawal.signal };
  }

  private async reply(route: string, body: object): Promise<void> {
    const { label, emit } = this.context;
    await this.server.post(route, body).catch((error) => {
      emit({ type: 'notice', text: `${label} did not take the answer: ${messageOf(error)}` });
    });
  }
}
