// The Agent Client Protocol, version 1. What one agent does differently is its dialect, in that agent's folder.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { type ClientContext, type ContentBlock, client, type SessionUpdate } from '@agentclientprotocol/sdk';
import { commandIn } from '../../../../../protocol/prompt-syntax';
import type { Answer } from '../../../../../protocol/questions';
import type { ChatEvent, Choice, Driver, DriverContext, DriverPrompt, StartDriver } from '../driver';
import { streamOf } from './connection';
import type { Dialect, MakeDialect } from './dialect';
import { causeOf, endingOf } from './endings';
import { Options } from './options';
import { askPermission } from './permission';
import { Requests } from './requests';
import { openSession, Replay, type Session } from './session';
import { Updates } from './updates';

export const acpDriver =
  (makeDialect: MakeDialect): StartDriver =>
  async (context) => {
    const requests = new Requests(context.emit);
    const driver = new AcpDriver(context, await makeDialect(context, requests), requests);
    try {
      await driver.open();
      return driver;
    } catch (error) {
      driver.close();
      throw new Error(driver.explain(error));
    }
  };

class AcpDriver implements Driver {
  private readonly connection;
  private readonly agent: ClientContext;
  private readonly updates: Updates;
  private readonly options: Options;
  private readonly replay = new Replay();
  private session: Session = { id: '', setup: null, takesImages: false, canResume: false };
  private hasPrompted = false;
  /** The prompts of this turn that have no reply yet. */
  private openPrompts = 0;

  constructor(
    private readonly context: DriverContext,
    private readonly dialect: Dialect,
    private readonly requests: Requests,
  ) {
    const { program, args, env } = context;
    const child = context.spawn(program, [...args, ...(dialect.args ?? [])], { ...env, ...dialect.env });
    this.updates = new Updates(context, dialect);
    // The SDK refuses any request that has no handler here.
    const app = client({ name: 'codemux' })
      .onNotification('session/update', ({ params }) => this.onUpdate(params.sessionId, params.update))
      .onRequest('session/request_permission', ({ params, signal }) =>
        askPermission(params, {
          requests,
          tools: this.updates.tools,
          dialect,
          cwd: context.cwd,
          signal,
          interrupt: () => this.interrupt(),
        }),
      );
    dialect.extend?.(app);
    this.connection = app.connect(streamOf(context, child));
    this.agent = this.connection.agent;
    this.options = new Options(this.agent, context, dialect);
    dialect.spawned?.(child, (error) => this.connection.close(error));
  }

  async open(): Promise<void> {
    this.session = await openSession(this.agent, this.context, this.dialect, this.replay);
    await this.options.start(this.session);
    await this.dialect.opened?.(this.session.id);
  }

  private onUpdate(sessionId: string, update: SessionUpdate): void {
    this.replay.heard();
    // The commands may come before the reply that names the session.
    const isOwn = sessionId === this.session.id;
    if (update.sessionUpdate === 'available_commands_update' && (isOwn || !this.session.id))
      this.options.listCommands(update.availableCommands);
    if (!isOwn) return;
    for (const meant of this.dialect.rewrite?.(update) ?? [update]) {
      // Updates before the first prompt are replayed history, which the chat already has.
      if (!this.options.take(meant) && this.hasPrompted) this.updates.take(meant);
    }
  }

  prompt(prompt: DriverPrompt): void {
    // Report the session only now, since agents do not save a session that has no messages.
    const { id, canResume } = this.session;
    if (!this.hasPrompted) this.context.emit({ type: 'session', id, ...(!canResume && { endsWithProcess: true }) });
    this.hasPrompted = true;
    this.requests.cancelled = false;
    this.updates.newTurn();
    this.options.isInCommand = commandIn(prompt.text) !== null;
    void this.follow(prompt);
  }

  async steer(prompt: DriverPrompt): Promise<boolean> {
    if (this.openPrompts === 0) return false;
    void this.follow(prompt);
    return true;
  }

  private async follow(prompt: DriverPrompt): Promise<void> {
    this.openPrompts++;
    const ending = await this.send(prompt);
    // If the agent has exited, the chat reports that itself, with its last output.
    if (--this.openPrompts > 0 || this.connection.signal.aborted) return;
    this.requests.withdrawMainThreads();
    this.updates.tools.endSubagents();
    this.context.emit(ending);
  }

  /** Keeps a prompt such as "/etc/hosts is wrong" from being taken for a command. */
  private async withLabelUnlessCommand(text: string): Promise<string> {
    const name = commandIn(text)?.name;
    return name && (await this.options.hasCommand(name)) ? text : `Message: ${text}`;
  }

  private async send({ text, images, files = [] }: DriverPrompt): Promise<ChatEvent> {
    const { label } = this.context;
    if (this.dialect.dropsUnknownCommands && text.trimStart().startsWith('/')) {
      text = await this.withLabelUnlessCommand(text);
      if (this.requests.cancelled) return { type: 'turnEnded', outcome: 'interrupted' };
    }
    try {
      if (images.length > 0 && !this.session.takesImages) throw new Error(`${label} does not take images.`);
      const prompt: ContentBlock[] = images.map(({ type, data }) => ({ type: 'image', mimeType: type, data }));
      if (text) prompt.unshift({ type: 'text', text });
      for (const file of files) {
        const uri = this.dialect.wantsRawFileUris ? `file://${file}` : pathToFileURL(file).href;
        prompt.push({ type: 'resource_link', uri, name: path.basename(file) });
      }
      const reply = await this.agent.request('session/prompt', { sessionId: this.session.id, prompt });
      const used = 'usage' in reply && this.dialect.usageOfTurn?.(reply.usage);
      if (used) this.context.emit({ type: 'usage', ...used });
      const { held = [], cause } = this.dialect.endTurn?.() ?? {};
      for (const update of held) this.updates.take(update);
      return cause && reply.stopReason !== 'cancelled'
        ? { type: 'turnEnded', outcome: 'failed', cause }
        : endingOf(reply.stopReason, label);
    } catch (error) {
      return { type: 'turnEnded', outcome: 'failed', cause: this.explain(error) };
    }
  }

  explain(error: unknown): string {
    return causeOf(error, this.context, this.dialect.signIn);
  }

  answer(requestId: string, answer: Answer): void {
    this.requests.answer(requestId, answer);
  }

  async interrupt(): Promise<void> {
    this.requests.cancelled = true;
    this.updates.tools.interrupted = true;
    // This fails only if the agent has exited.
    await this.agent.notify('session/cancel', { sessionId: this.session.id }).catch(() => {});
    // Even a cancelled turn waits for the replies to its open requests.
    this.requests.withdrawAll();
    await this.dialect.interrupt?.();
  }

  async stop(backgroundId: string): Promise<boolean> {
    return (await this.dialect.stop?.(backgroundId)) ?? false;
  }

  async configure(choice: Choice): Promise<void> {
    await this.options.choose(choice).catch((error) => {
      throw new Error(this.explain(error));
    });
  }

  close(): void {
    this.connection.close();
    this.dialect.close?.();
  }
}
