import { CodemuxError } from './errors';
import type { EventMessage, RpcRequest, ServerMessage } from './messages';
import type { Method, Params, Result } from './methods';

/** The calling end of any carrier: pairs replies with requests, and passes events on. */
export class Client {
  private lastId = 0;
  private readonly pending = new Map<string | number, { resolve(result: unknown): void; reject(error: Error): void }>();

  constructor(
    private readonly send: (request: RpcRequest) => void,
    private readonly onEvent: (message: EventMessage) => void = () => {},
  ) {}

  call<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    const id = ++this.lastId;
    return new Promise((resolve, reject) => {
      this.pending.set(id, { resolve: (result) => resolve(result as Result<M>), reject });
      this.send({ id, method, params });
    });
  }

  /** Sends a request that gets no reply. For frequent ones, such as keystrokes. */
  tell<M extends Method>(method: M, params: Params<M>): void {
    this.send({ method, params });
  }

  receive(message: ServerMessage): void {
    if ('event' in message) {
      this.onEvent(message);
      return;
    }
    const call = this.pending.get(message.id);
    this.pending.delete(message.id);
    if ('error' in message) call?.reject(new CodemuxError(message.error.code, message.error.message));
    else call?.resolve(message.result);
  }

  /** The carrier has gone, so no reply will come. */
  failPending(error: Error): void {
    for (const call of this.pending.values()) call.reject(error);
    this.pending.clear();
  }
}
