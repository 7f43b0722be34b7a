// The app's end of the connection to one keeper, which also notices when that keeper stops answering.
import { once } from 'node:events';
import net from 'node:net';
import { CodemuxError } from '../../protocol/errors';
import { readLines } from '../system/lines';
import { stallText } from './stall';
import type { TerminalInfo } from './types';
import type {
  KeeperEvent,
  KeeperIdentity,
  KeeperMessage,
  Method,
  Params,
  Request,
  Result,
  ViewerMessage,
} from './wire';

const HEARTBEAT_MS = 2000;
/** Beats are counted, and not time, so that sleep or a frozen app is no false alarm. */
const MISSED_BEATS = 2;
/** Every keeper, also a released one, refuses this at once and at no cost. */
const PING = { method: 'sync', params: { id: '' } } as const;

export interface LinkListener {
  onHello(link: KeeperLink, terminals: TerminalInfo[]): void;
  onMessage(link: KeeperLink, message: KeeperEvent | ViewerMessage): void;
  /** The keeper has stopped answering, or answers again. */
  onStallChanged(link: KeeperLink): void;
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
  readonly build: string;
  readonly pid: number;
  /** The keeper has said which terminals it holds. */
  hasSaidHello = false;
  /** The keeper lives, but does not answer. The connection stays, and calls fail at once until it answers again. */
  isStalled = false;
  private readonly pending = new Map<number, PendingCall>();
  private readonly socket: net.Socket;
  private readonly afterStall: (() => void)[] = [];
  private calls = 0;
  private missedBeats = 0;
  private wasHeard = false;

  constructor(
    { build, pid, socket }: Pick<KeeperIdentity, 'build' | 'pid'> & { socket: net.Socket },
    private readonly listener: LinkListener,
  ) {
    this.build = build;
    this.pid = pid;
    this.socket = socket;
    const heartbeat = setInterval(() => this.beat(), HEARTBEAT_MS).unref();
    // Part of a long line counts too.
    socket.on('data', () => {
      this.wasHeard = true;
    });
    readLines(socket, { onLine: (line) => socket.destroyed || this.receive(JSON.parse(line)) });
    socket.on('close', () => {
      clearInterval(heartbeat);
      this.isStalled = false;
      this.failPending(keeperGone());
      listener.onClosed(this);
    });
  }

  get open(): boolean {
    return this.socket.writable;
  }

  /** A call that fails because the keeper stalls is still carried out if it returns. So `ping` before one that types. */
  call<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    if (!this.open) return Promise.reject(keeperGone());
    if (this.isStalled) return Promise.reject(this.stallError());
    const call = ++this.calls;
    this.send({ call, method, params });
    return new Promise((resolve, reject) => this.pending.set(call, { resolve, reject }));
  }

  /** Rejects unless the keeper answers now. Its hello has then been heard. */
  async ping(): Promise<void> {
    await this.call(PING.method, PING.params).catch((error) => {
      if (error.code !== 'not_found') throw error;
    });
  }

  answers(): Promise<boolean> {
    return this.ping().then(
      () => true,
      () => false,
    );
  }

  /** For a stalled keeper. `work` never runs if the keeper dies first. */
  whenBack(work: () => void): void {
    this.afterStall.push(work);
  }

  notify<M extends Method>(method: M, params: Params<M>): void {
    if (this.open) this.send({ method, params });
  }

  /** What was already sent still arrives. */
  hangUp(): void {
    this.socket.destroySoon();
  }

  private stallError(): CodemuxError {
    return new CodemuxError('unavailable', stallText(this.pid));
  }

  private beat(): void {
    if (this.isStalled || !this.open) return;
    this.missedBeats = this.wasHeard ? 0 : this.missedBeats + 1;
    this.wasHeard = false;
    if (this.missedBeats < MISSED_BEATS) return void this.answers();
    this.isStalled = true;
    this.failPending(this.stallError());
    this.listener.onStallChanged(this);
  }

  private send(request: Request): void {
    this.socket.write(`${JSON.stringify(request)}\n`);
  }

  private receive(message: KeeperMessage): void {
    const wasStalled = this.isStalled;
    this.isStalled = false;
    this.hasSaidHello = true;
    if (message.type === 'hello') this.listener.onHello(this, message.terminals);
    else if (message.type === 'result') this.take(message.call)?.resolve(message.result);
    else if (message.type === 'failure')
      this.take(message.call)?.reject(new CodemuxError(message.code, message.message));
    else this.listener.onMessage(this, message);
    if (!wasStalled) return;
    for (const work of this.afterStall.splice(0)) work();
    this.listener.onStallChanged(this);
  }

  private failPending(error: Error): void {
    for (const call of this.pending.values()) call.reject(error);
    this.pending.clear();
  }

  private take(call: number): PendingCall | undefined {
    const pending = this.pending.get(call);
    this.pending.delete(call);
    return pending;
  }
}
