// A chat with OpenCode 2, over the HTTP API that its own interface uses. Its `acp` command reports neither background
// commands nor the turns that they start, so a permission request in such a turn would block the session unseen.
import { messageOf } from '../../../../../protocol/errors';
import type { Answer } from '../../../../../protocol/questions';
import type { Choice, Driver, DriverContext, DriverPrompt, StartDriver } from '../../../shared/chat/driver';
import type { OpenCodeHttp } from '../http';
import { Events } from './events';
import { Requests } from './requests';
import { eventSchema } from './schemas';
import { startServer } from './server';
import { routeOf, Session } from './session';

/** If the server has died, the chat notices that within this time, and reports it with the server's last output. */
const EXIT_NOTICED_MS = 1000;

export const startV2Chat: StartDriver = async (context) => {
  const server = await startServer(context);
  try {
    const driver = new OpenCode2Driver(server, await Session.open(server, context), context);
    await driver.subscribe();
    return driver;
  } catch (error) {
    server.close();
    throw error;
  }
};

class OpenCode2Driver implements Driver {
  private readonly requests: Requests;
  private readonly events: Events;
  /** An interrupt must not overtake the prompt that it is meant for. */
  private prompting: Promise<void> = Promise.resolve();
  private isClosed = false;

  constructor(
    private readonly server: OpenCodeHttp,
    private readonly session: Session,
    private readonly context: DriverContext,
  ) {
    this.requests = new Requests(server, context);
    this.events = new Events(session, this.requests, context);
  }

  subscribe(): Promise<void> {
    const onEnd = () => setTimeout(() => this.broken('stopped sending its events.'), EXIT_NOTICED_MS).unref();
    return this.server.subscribe('/api/event', (raw) => this.take(raw), onEnd);
  }

  prompt(prompt: DriverPrompt): void {
    const { emit } = this.context;
    const before = this.events.executions;
    emit({ type: 'session', id: this.session.id });
    this.prompting = this.session.prompt(prompt).then(
      (willRun) => {
        if (!willRun && this.events.executions === before) emit({ type: 'turnEnding', outcome: 'finished' });
      },
      (error) => {
        if (!this.isClosed) emit({ type: 'turnEnded', outcome: 'failed', cause: messageOf(error) });
      },
    );
  }

  steer(prompt: DriverPrompt): Promise<boolean> {
    const sent = this.prompting.then(() => this.session.steer(prompt));
    this.prompting = sent.catch(() => {});
    return sent.then(
      () => true,
      () => false,
    );
  }

  answer(requestId: string, answer: Answer): void {
    this.requests.answer(requestId, answer);
  }

  async interrupt(): Promise<void> {
    await this.prompting;
    this.events.wasInterrupted = true;
    const sessions = new Set([this.session.id, ...this.events.running]);
    for (const session of sessions) await this.server.post(`${routeOf(session)}/interrupt`);
  }

  async stop(shell: string): Promise<boolean> {
    try {
      await this.server.send('DELETE', `/api/shell/${encodeURIComponent(shell)}`);
      return true;
    } catch {
      return false;
    }
  }

  configure(choice: Choice): Promise<void> {
    return this.session.configure(choice);
  }

  close(): void {
    this.isClosed = true;
    this.server.close();
  }

  private take(raw: unknown): void {
    const event = eventSchema.safeParse(raw).data;
    try {
      if (event) this.events.take(event);
    } catch {
      this.broken(`sent an event that Codemux cannot follow: ${event?.type}`);
    }
  }

  private broken(what: string): void {
    if (!this.isClosed) this.context.emit({ type: 'broken', cause: `${this.context.label} ${what}` });
  }
}
