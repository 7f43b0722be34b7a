// A typed client of the Chrome DevTools Protocol (CDP), over the one pipe to a browser.
import type { Readable, Writable } from 'node:stream';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping';
import { CodemuxError } from '../../protocol/errors';
import { Emitter } from '../system/emitter';
import { readLines } from '../system/lines';

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;

/** A command, a reply or an event. */
export interface CdpMessage {
  id?: number;
  sessionId?: string;
  method?: string;
  params?: object;
  result?: object;
  error?: { code: number; message: string };
}

const ENDED = { code: -32000, message: 'the page or its browser has closed' };

/** The commands and events of one target: the browser, a page, a frame or a worker. */
export class CdpSession {
  /** Every event of this session, as it came. */
  readonly events = new Emitter<CdpMessage>();
  readonly ended = new Emitter();
  /** The sessions that were attached through this one, and end with it. */
  private readonly children = new Set<CdpSession>();
  private readonly waiting = new Map<number, (reply: CdpMessage) => void>();
  private hasEnded = false;

  constructor(
    private readonly connection: CdpConnection,
    readonly id: string | undefined,
  ) {}

  send<Method extends keyof Commands>(
    method: Method,
    ...[params]: Commands[Method]['paramsType']
  ): Promise<Commands[Method]['returnType']> {
    return new Promise((resolve, reject) =>
      this.request({ method, params }, ({ result, error }) =>
        error ? reject(new CodemuxError('unavailable', error.message)) : resolve(result as never),
      ),
    );
  }

  /** Sends a command whose outcome does not matter, as when its page may have closed meanwhile. */
  tell<Method extends keyof Commands>(method: Method, ...[params]: Commands[Method]['paramsType']): void {
    this.request({ method, params }, () => {});
  }

  /** Returns the function that unsubscribes. */
  on<Name extends keyof Events>(name: Name, listener: (params: Events[Name][0]) => void): () => void {
    return this.events.on(({ method, params }) => method === name && listener(params as Events[Name][0]));
  }

  /** The session that `Target.attachedToTarget` announced, or that an attach returned. */
  child(id: string): CdpSession {
    const child = this.connection.session(id);
    this.children.add(child);
    child.ended.on(() => this.children.delete(child));
    return child;
  }

  /** `onReply` runs before any later event is delivered, which a promise would not ensure. */
  request({ method, params }: CdpMessage, onReply: (reply: CdpMessage) => void): void {
    if (this.hasEnded) onReply({ error: ENDED });
    else this.waiting.set(this.connection.write({ sessionId: this.id, method, params }), onReply);
  }

  receive(message: CdpMessage): void {
    if (message.id !== undefined) {
      const onReply = this.waiting.get(message.id);
      this.waiting.delete(message.id);
      onReply?.(message);
      return;
    }
    const { sessionId = '' } = (message.params ?? {}) as { sessionId?: string };
    if (message.method === 'Target.attachedToTarget') this.child(sessionId);
    this.events.emit(message);
    if (message.method === 'Target.detachedFromTarget') this.connection.find(sessionId)?.end();
  }

  /** The browser never answers the commands of a session that has ended, so they fail here. */
  end(): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    for (const child of this.children) child.end();
    for (const onReply of this.waiting.values()) onReply({ error: ENDED });
    this.waiting.clear();
    this.ended.emit();
  }
}

export class CdpConnection {
  /** The browser's own session. */
  readonly root = new CdpSession(this, undefined);
  private readonly sessions = new Map<string, CdpSession>();
  private lastId = 0;

  constructor(
    private readonly input: Writable,
    output: Readable,
  ) {
    // An error of the pipe means that the browser has exited, which `close` reports.
    input.on('error', () => {});
    output.on('error', () => {}).on('close', () => this.root.end());
    readLines(output, {
      separator: 0,
      onLine: (text) => {
        const message: CdpMessage = JSON.parse(text);
        (message.sessionId ? this.find(message.sessionId) : this.root)?.receive(message);
      },
    });
  }

  find(id: string): CdpSession | undefined {
    return this.sessions.get(id);
  }

  session(id: string): CdpSession {
    const known = this.find(id);
    if (known) return known;
    const session = new CdpSession(this, id);
    this.sessions.set(id, session);
    session.ended.on(() => this.sessions.delete(id));
    return session;
  }

  /** Returns the id that the reply will have. */
  write(command: CdpMessage): number {
    const id = ++this.lastId;
    this.input.write(`${JSON.stringify({ id, ...command })}\0`);
    return id;
  }
}
