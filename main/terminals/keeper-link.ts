// The app's end of the connection to one keeper, which also notices when that keeper stops answering.
import { once } from 'node:events';
import net from 'node:net';
import { CodemuxError } from '../../protocol/errors';
import { readLines } from '../system/lines';
import { nameOfKeeper, stallText } from './stall';
import type { Announcement, KeeperIdentity, KeeperKind, Reply, Methods as TerminalMethods } from './wire';

const HEARTBEAT_MS = 2000;
/** Missed heartbeats are counted instead of elapsed time, so that sleep or a frozen app raises no false alarm. */
const MAX_MISSED_HEARTBEATS = 2;
/** The protocol has no ping. Every keeper, released ones too, answers this request at once with `not_found`. */
const PING = { method: 'sync', params: { id: '' } } as const;

type ParamsOf<Method> = Method extends (params: infer Params) => unknown ? Params : never;
type ResultOf<Method> = Method extends (params: never) => infer Result ? Result : never;

export interface LinkListener<Methods = TerminalMethods, Message extends { type: string } = Announcement> {
  onMessage(link: KeeperLink<Methods, Message>, message: Message): void;
  /** The keeper has stopped answering, or answers again. */
  onStallChanged(link: KeeperLink<Methods, Message>): void;
  onClosed(link: KeeperLink<Methods, Message>): void;
}

interface PendingCall {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

const isReply = (message: { type: string }): message is Reply =>
  message.type === 'result' || message.type === 'failure';

export async function openSocket(address: string): Promise<net.Socket> {
  const socket = net.connect(address);
  await once(socket, 'connect');
  // Every error is followed by `close`, which handles it.
  socket.on('error', () => {});
  return socket;
}

/** `Methods` and `Message` are the protocol of that kind of keeper. */
export class KeeperLink<Methods = TerminalMethods, Message extends { type: string } = Announcement> {
  readonly kind: KeeperKind;
  readonly build: string;
  readonly pid: number;
  /** The keeper has said which terminals it holds. */
  hasSentHello = false;
  /** The keeper lives, but does not answer. The connection stays, and calls fail at once until it answers again. */
  isStalled = false;
  private readonly pending = new Map<number, PendingCall>();
  private readonly socket: net.Socket;
  private readonly afterStall: (() => void)[] = [];
  private calls = 0;
  private missedHeartbeats = 0;
  private hasReceivedData = false;

  constructor(
    { kind, build, pid, socket }: KeeperIdentity & { socket: net.Socket },
    private readonly listener: LinkListener<Methods, Message>,
  ) {
    this.kind = kind;
    this.build = build;
    this.pid = pid;
    this.socket = socket;
    const heartbeat = setInterval(() => this.checkHeartbeat(), HEARTBEAT_MS).unref();
    // Any data shows that the keeper is alive, even an incomplete line.
    socket.on('data', () => {
      this.hasReceivedData = true;
    });
    readLines(socket, { onLine: (line) => socket.destroyed || this.receive(JSON.parse(line)) });
    socket.on('close', () => {
      clearInterval(heartbeat);
      this.isStalled = false;
      this.failPending(this.goneError());
      listener.onClosed(this);
    });
  }

  get open(): boolean {
    return this.socket.writable;
  }

  /** A call that failed during a stall still runs if the keeper recovers, so `ping` before a call that types text. */
  call<M extends keyof Methods>(method: M, params: ParamsOf<Methods[M]>): Promise<ResultOf<Methods[M]>> {
    return this.request({ method, params });
  }

  /** Rejects unless the keeper answers now. On success, its `hello` message has been received. */
  async ping(): Promise<void> {
    await this.request(PING).catch((error) => {
      if (error.code !== 'not_found') throw error;
    });
  }

  answers(): Promise<boolean> {
    return this.ping().then(
      () => true,
      () => false,
    );
  }

  /** Runs `work` when a stalled keeper answers again, and never if the keeper dies first. */
  whenRecovered(work: () => void): void {
    this.afterStall.push(work);
  }

  notify<M extends keyof Methods>(method: M, params: ParamsOf<Methods[M]>): void {
    if (this.open) this.send({ method, params });
  }

  /** Closes the connection once the messages that were already sent have been delivered. */
  disconnect(): void {
    this.socket.destroySoon();
  }

  private request<Result>(request: object): Promise<Result> {
    if (!this.open) return Promise.reject(this.goneError());
    if (this.isStalled) return Promise.reject(this.stallError());
    const call = ++this.calls;
    this.send({ call, ...request });
    return new Promise((resolve, reject) => this.pending.set(call, { resolve, reject }));
  }

  private goneError(): CodemuxError {
    return new CodemuxError('unavailable', `${nameOfKeeper(this.kind)} has stopped; try again`);
  }

  private stallError(): CodemuxError {
    return new CodemuxError('unavailable', stallText(this));
  }

  private checkHeartbeat(): void {
    if (this.isStalled || !this.open) return;
    this.missedHeartbeats = this.hasReceivedData ? 0 : this.missedHeartbeats + 1;
    this.hasReceivedData = false;
    if (this.missedHeartbeats < MAX_MISSED_HEARTBEATS) return void this.answers();
    this.isStalled = true;
    this.failPending(this.stallError());
    this.listener.onStallChanged(this);
  }

  private send(request: object): void {
    this.socket.write(`${JSON.stringify(request)}\n`);
  }

  private receive(message: Message | Reply): void {
    const wasStalled = this.isStalled;
    this.isStalled = false;
    this.hasSentHello = true;
    if (!isReply(message)) this.listener.onMessage(this, message);
    else if (message.type === 'result') this.take(message.call)?.resolve(message.result);
    else this.take(message.call)?.reject(new CodemuxError(message.code, message.message));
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
