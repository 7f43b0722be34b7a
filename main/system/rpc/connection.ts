// One client, over whichever carrier: checks its requests against the table of methods, and answers them.
import * as z from 'zod';
import { CodemuxError, messageOf } from '../../../protocol/errors';
import type { HerdrEvent } from '../../../protocol/herdr';
import type { ServerMessage } from '../../../protocol/messages';
import { type Method, methods, type Params, type Result } from '../../../protocol/methods';
import { asDetail } from '../../../protocol/text';
import type { Attachment } from '../../terminals/types';
import { firstIssue } from '../jsonc';

// biome-ignore lint/suspicious/noConfusingVoidType: a handler that has nothing to tell may return nothing.
type Outcome<M extends Method> = Result<M> extends null ? void : Result<M>;

export type Handlers = {
  [M in Method]: (params: Params<M>, connection: Connection) => Outcome<M> | Promise<Outcome<M>>;
};

const addressed = z.object({ id: z.union([z.string(), z.number()]).optional() });
const requestSchema = addressed.extend({ method: z.string(), params: z.unknown().default({}) });

const isMethod = (name: string): name is Method => Object.hasOwn(methods, name);

function describeFailure(error: unknown) {
  if (error instanceof CodemuxError) return { code: error.code, message: error.message };
  if (error instanceof z.ZodError) return { code: 'invalid_request' as const, message: firstIssue(error) };
  console.error(error);
  return { code: 'internal_error' as const, message: messageOf(error) };
}

/** What a client that is not wholly trusted may call and hear. The checks throw. */
export interface Gate {
  checkMethod(method: Method): void;
  checkParams(method: Method, params: Params<Method>): void;
  passes(event: string): boolean;
}

export type Send = (message: ServerMessage | HerdrEvent) => void;

export class Connection {
  /** The terminals on this client's screen, by pane id. */
  readonly attachments = new Map<string, Attachment>();
  /** The chats on its screen, by pane id, each with the function that detaches it. */
  readonly chats = new Map<string, () => void>();
  /** The start of a long text for `pane.send`. */
  staged = '';
  /** It has asked for herdr's events, so it is not done once it has its reply. */
  subscribed = false;
  private readonly closing = new AbortController();

  constructor(
    private readonly handlers: Handlers,
    private readonly deliver: Send,
    private readonly gate?: Gate,
  ) {}

  readonly send: Send = (message) => {
    if (!this.gate || !('event' in message) || this.gate.passes(message.event)) this.deliver(message);
  };

  get signal(): AbortSignal {
    return this.closing.signal;
  }

  onClose(cleanUp: () => void): void {
    this.signal.addEventListener('abort', cleanUp);
  }

  /** A handler starts before this returns, so requests take effect in the order in which they came. */
  async receive(request: unknown): Promise<void> {
    const address = addressed.safeParse(request).data;
    const id = address ? address.id : '';
    try {
      const { method, params } = requestSchema.parse(request);
      if (!isMethod(method)) throw new CodemuxError('invalid_request', `unknown method "${method}"`);
      this.gate?.checkMethod(method);
      const parsed = methods[method].params.parse(params);
      this.gate?.checkParams(method, parsed);
      const handle = this.handlers[method] as (params: unknown, connection: Connection) => unknown;
      const result = await handle(parsed, this);
      if (id !== undefined) this.send({ id, result: result ?? null });
    } catch (error) {
      if (id !== undefined) this.refuse(error, id);
    }
  }

  refuse(error: unknown, id: string | number = ''): void {
    // It may quote the request, and clients print it.
    const { code, message } = describeFailure(error);
    this.send({ id, error: { code, message: asDetail(message) } });
  }

  close(): void {
    for (const attachment of this.attachments.values()) attachment.detach();
    this.attachments.clear();
    for (const detach of this.chats.values()) detach();
    this.closing.abort();
  }
}

export type Connect = (send: Send) => Connection;

/** As much of a connection as a window's carrier needs. `codemux connect` has its own, to another machine. */
export type Peer = Pick<Connection, 'receive' | 'refuse' | 'close'>;
export type ConnectPeer = (send: Send) => Peer;
