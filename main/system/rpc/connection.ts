// One client, over any carrier (IPC, WebSocket or control socket): checks its requests against the table of methods,
// and answers them.
import * as z from 'zod';
import { CodemuxError, type ErrorCode, messageOf, windowMessageOf } from '../../../protocol/errors';
import type { HerdrEvent } from '../../../protocol/herdr';
import type { ServerMessage } from '../../../protocol/messages';
import { type Method, methods, type Params, type Result } from '../../../protocol/methods';
import { asDetail } from '../../../protocol/text';

// biome-ignore lint/suspicious/noConfusingVoidType: a handler that has nothing to tell may return nothing.
type Outcome<M extends Method> = Result<M> extends null ? void : Result<M>;

export type Handlers = {
  [M in Method]: (params: Params<M>, connection: Connection) => Outcome<M> | Promise<Outcome<M>>;
};

const addressed = z.object({ id: z.union([z.string(), z.number()]).optional() });
const requestSchema = addressed.extend({ method: z.string(), params: z.unknown().default({}) });

const isMethod = (name: string): name is Method => Object.hasOwn(methods, name);

/** The first request of a window or a phone. Through ssh, a window shares its carrier with the command line. */
const OPENS_PAGE: Method[] = ['window.attach', 'phone.attach'];

function errorCodeOf(error: unknown): ErrorCode {
  if (error instanceof CodemuxError) return error.code;
  if (error instanceof z.ZodError) return 'invalid_request';
  console.error(error);
  return 'internal_error';
}

/** Limits the methods and events of a client that is not fully trusted. The checks throw. */
export interface Gate {
  checkMethod(method: Method): void;
  checkParams(method: Method, params: Params<Method>): void;
  passes(event: string): boolean;
}

export type Send = (message: ServerMessage | HerdrEvent) => void;

export interface ConnectionOptions {
  gate?: Gate;
  /** For a carrier that would otherwise hang up after the reply. */
  onKeepOpen?(): void;
}

export class Connection {
  private readonly closing = new AbortController();
  /** Words each error for this kind of client. */
  private describe = messageOf;

  constructor(
    private readonly handlers: Partial<Handlers>,
    private readonly deliver: Send,
    private readonly options: ConnectionOptions = {},
  ) {}

  readonly send: Send = (message) => {
    const { gate } = this.options;
    if (!gate || !('event' in message) || gate.passes(message.event)) this.deliver(message);
  };

  get isPairedDevice(): boolean {
    return this.options.gate !== undefined;
  }

  get signal(): AbortSignal {
    return this.closing.signal;
  }

  onClose(...cleanUps: (() => void)[]): void {
    for (const cleanUp of cleanUps) this.signal.addEventListener('abort', cleanUp);
  }

  /** Tells the carrier that events will follow the reply, so it must not hang up. */
  keepOpen(): void {
    this.options.onKeepOpen?.();
  }

  /** A handler starts before this returns, so requests take effect in the order in which they came. */
  async receive(request: unknown): Promise<void> {
    const address = addressed.safeParse(request).data;
    const id = address ? address.id : '';
    try {
      const { method, params } = requestSchema.parse(request);
      if (!isMethod(method)) throw new CodemuxError('invalid_request', `unknown method "${method}"`);
      if (OPENS_PAGE.includes(method)) this.describe = windowMessageOf;
      this.options.gate?.checkMethod(method);
      const handle = this.handlers[method] as ((params: unknown, connection: Connection) => unknown) | undefined;
      if (!handle)
        throw new CodemuxError('unavailable', `this build of Codemux has no feature that handles "${method}"`);
      const parsed = methods[method].params.parse(params);
      this.options.gate?.checkParams(method, parsed);
      const result = await handle(parsed, this);
      if (id !== undefined) this.send({ id, result: result ?? null });
    } catch (error) {
      if (id !== undefined) this.refuse(error, id);
    }
  }

  refuse(error: unknown, id: string | number = ''): void {
    // The message may quote the request, and clients print it, so `asDetail` makes it one printable line.
    this.send({ id, error: { code: errorCodeOf(error), message: asDetail(this.describe(error)) } });
  }

  close(): void {
    this.closing.abort();
  }
}

export type Connect = (send: Send, options?: ConnectionOptions) => Connection;

/** The part of a connection that a window's carrier uses. `codemux connect` implements it to reach another machine. */
export type Peer = Pick<Connection, 'receive' | 'refuse' | 'close'>;
export type ConnectPeer = (send: Send) => Peer;
