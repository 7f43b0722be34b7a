// The keeper's end of the connection to one app.
import type { Socket } from 'node:net';
import { CodemuxError, messageOf } from '../../../protocol/errors';
import { readLines } from '../../system/lines';
import type { KeeperEvent, KeeperMessage, KeeperRequest, Method, Params, Result } from '../wire';

/** An app that leaves this much unread counts as frozen. The limit has to allow several large snapshots. */
const MAX_BACKLOG_CHARS = 16 * 1024 * 1024;

export type Handlers = { [M in Method]: (params: Params<M>, from: Connection) => Result<M> | Promise<Result<M>> };

export class Connection {
  /** For a frozen app, only each terminal's latest event is kept. */
  private readonly withheld = new Map<string, KeeperEvent>();

  constructor(
    private readonly socket: Socket,
    private readonly handlers: Handlers,
  ) {
    readLines(socket, { onLine: (line) => void this.serve(JSON.parse(line)) });
    // Every error is followed by `close`.
    socket.on('error', () => {});
    socket.on('drain', () => {
      for (const event of this.withheld.values()) this.send(event);
      this.withheld.clear();
    });
  }

  send(message: KeeperMessage): void {
    if (this.socket.writable) this.socket.write(`${JSON.stringify(message)}\n`);
  }

  sendEvent(event: KeeperEvent): void {
    const isFrozen = this.withheld.size > 0 || this.socket.writableLength > MAX_BACKLOG_CHARS;
    if (!isFrozen || event.type === 'trouble') {
      this.send(event);
      return;
    }
    const { terminal } = event;
    const type = this.withheld.get(terminal.id)?.type === 'reported' ? 'reported' : event.type;
    this.withheld.set(terminal.id, { type, terminal });
  }

  /** Keeps an event that was withheld from arriving after its terminal has been closed. */
  forget(id: string): void {
    this.withheld.delete(id);
  }

  disconnect(): void {
    this.socket.destroySoon();
  }

  private async serve<M extends Method>({ call, method, params }: KeeperRequest<M>): Promise<void> {
    try {
      const result = await this.handlers[method](params, this);
      if (call !== undefined) this.send({ type: 'result', call, result });
    } catch (error) {
      const code = error instanceof CodemuxError ? error.code : 'internal_error';
      if (code === 'internal_error') console.error(new Date().toISOString(), method, error);
      if (call !== undefined) this.send({ type: 'failure', call, code, message: messageOf(error) });
    }
  }
}
