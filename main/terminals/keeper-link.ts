// The app's end of the connection to one keeper.
import { once } from 'node:events';
import net from 'node:net';
import { CodemuxError } from '../../protocol/errors';
import { readLines } from '../system/lines';
import type { TerminalInfo } from './types';
import type { KeeperEvent, KeeperMessage, Method, Params, Request, Result, ViewerMessage } from './wire';

const HELLO_TIMEOUT_MS = 10_000;

export interface LinkListener {
  onHello(link: KeeperLink, terminals: TerminalInfo[]): void;
  onMessage(link: KeeperLink, message: KeeperEvent | ViewerMessage): void;
  onClosed(link: KeeperLink): void;
}

interface PendingCall {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

const keeperGone = () => new CodemuxError('unavailable', 'The process that keeps the terminals has stopped; try again');

export async function openSocket(address: string): Promise<net.Socket> {
  const socket = net.connect(address);
  await once(socket, 'connect');
  // Every error is followed by `close`, which is where it is dealt with.
  socket.on('error', () => {});
  return socket;
}

export class KeeperLink {
  /** Settles when the keeper has said which terminals it holds, or has failed to. */
  readonly greeted: Promise<void>;
  private readonly pending = new Map<number, PendingCall>();
  private calls = 0;

  constructor(
    readonly build: string,
    private readonly socket: net.Socket,
    private readonly listener: LinkListener,
  ) {
    this.greeted = new Promise((resolve, reject) => {
      const patience = setTimeout(() => {
        reject(new CodemuxError('timeout', 'The process that keeps the terminals does not answer'));
        socket.destroy();
      }, HELLO_TIMEOUT_MS);
      readLines(socket, {
        onLine: (line) => {
          clearTimeout(patience);
          if (!socket.destroyed) this.receive(JSON.parse(line));
          resolve();
        },
      });
      socket.on('close', () => {
        clearTimeout(patience);
        for (const call of [{ reject }, ...this.pending.values()]) call.reject(keeperGone());
        listener.onClosed(this);
      });
    });
  }

  get open(): boolean {
    return this.socket.writable;
  }

  call<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    if (!this.open) return Promise.reject(keeperGone());
    const call = ++this.calls;
    this.send({ call, method, params });
    return new Promise((resolve, reject) => this.pending.set(call, { resolve, reject }));
  }

  notify<M extends Method>(method: M, params: Params<M>): void {
    if (this.open) this.send({ method, params });
  }

  /** What was already sent still arrives. */
  hangUp(): void {
    this.socket.destroySoon();
  }

  private send(request: Request): void {
    this.socket.write(`${JSON.stringify(request)}\n`);
  }

  private receive(message: KeeperMessage): void {
    if (message.type === 'hello') this.listener.onHello(this, message.terminals);
    else if (message.type === 'result') this.take(message.call)?.resolve(message.result);
    else if (message.type === 'failure')
      this.take(message.call)?.reject(new CodemuxError(message.code, message.message));
    else this.listener.onMessage(this, message);
  }

  private take(call: number): PendingCall | undefined {
    const pending = this.pending.get(call);
    this.pending.delete(call);
    return pending;
  }
}
