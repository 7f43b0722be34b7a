// The connection to one core: through the preload's bridge in the desktop app, or a WebSocket in a browser.
import { createStore } from 'zustand';
import { Client } from '../../../protocol/client';
import type { LinkState } from '../../../protocol/link';
import type { Bridge, EventMessage, Events, RpcRequest } from '../../../protocol/messages';
import type { Method, Params, Result } from '../../../protocol/methods';
import type { View } from '../../../protocol/view';
import { type OpenSocket, socketOpener } from '../device/device-socket';
import type { TextSocket } from '../device/encrypted-socket';

const RETRY_MS = 1000;
/** A tunnel can die without closing. A socket that receives nothing between two heartbeats is replaced. */
const HEARTBEAT_MS = 10_000;

/** `attaching` comes just before each `window.attach`, and `attached` carries the view that it returned. */
type Attachment = { event: 'attaching'; data: null } | { event: 'attached'; data: View };
export type Incoming = Events & { attaching: null; attached: View };

export class Connection {
  readonly state = createStore<'connecting' | 'open' | 'lost'>(() => 'connecting');
  /** The SSH link that `codemux connect` opened to this core. Null for any other connection. */
  readonly link = createStore<LinkState | null>(() => null);
  readonly client = new Client(
    (request) => this.send(request),
    (message) => this.emit(message),
  );
  private readonly events = new EventTarget();
  private socket: TextSocket | undefined;
  private retry: number | undefined;

  /** Without a bridge, the connection is a WebSocket to the server of this page. */
  constructor(readonly bridge: Bridge | undefined) {}

  get isOpen(): boolean {
    return this.state.getState() === 'open';
  }

  on<Name extends keyof Incoming>(name: Name, listener: (data: Incoming[Name]) => void, signal?: AbortSignal): void {
    this.events.addEventListener(name, (event) => listener((event as CustomEvent).detail), { signal });
  }

  /**
   * If the connection is lost before the reply, the core may or may not have had the call. This then repeats it once
   * the connection is back, so it is only for a call that is safe to repeat.
   */
  async callUntilAnswered<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    try {
      return await this.client.call(method, params);
    } catch (error) {
      if (this.isOpen) throw error;
      await this.reopened();
      return this.callUntilAnswered(method, params);
    }
  }

  open(): void {
    this.on('link', (link) => {
      this.link.setState(link, true);
      if (link.problem !== null) this.retryLater(this.attach);
    });
    if (this.bridge) {
      this.bridge.listen((message) => this.client.receive(message));
      this.attach();
    } else {
      socketOpener().then((open) => open && this.openSocket(open));
    }
  }

  private reopened(): Promise<void> {
    return new Promise((resolve) => {
      const unsubscribe = this.state.subscribe(() => {
        if (!this.isOpen) return;
        unsubscribe();
        resolve();
      });
    });
  }

  private emit({ event, data }: EventMessage | Attachment): void {
    this.events.dispatchEvent(new CustomEvent(event, { detail: data }));
  }

  private send(request: RpcRequest): void {
    if (this.bridge) this.bridge.send(request);
    else if (this.socket?.isOpen) this.socket.send(JSON.stringify(request));
  }

  private retryLater(tryAgain: () => void): void {
    this.state.setState('lost');
    this.client.failPending(new Error('The connection to Codemux was lost.'));
    clearTimeout(this.retry);
    this.retry = window.setTimeout(tryAgain, RETRY_MS);
  }

  private readonly attach = async (): Promise<void> => {
    this.emit({ event: 'attaching', data: null });
    try {
      this.emit({ event: 'attached', data: await this.client.call('window.attach', {}) });
      this.state.setState('open');
    } catch {
      // A socket that has closed is already being replaced, so it needs no retry.
      if (this.bridge || this.socket?.isOpen) this.retryLater(this.attach);
    }
  };

  private openSocket(open: OpenSocket): void {
    // Does not wait for the closing handshake, which a dead link never finishes.
    const replace = () => {
      clearInterval(heartbeat);
      opened.close();
      this.link.setState((link) => link && { ...link, problem: '`codemux connect` has ended; run it again' }, true);
      this.retryLater(() => this.openSocket(open));
    };
    let hasReceived = true;
    const opened = open(new URL('./socket', location.href).href.replace(/^http/, 'ws'), {
      onOpen: this.attach,
      onClose: replace,
      onMessage: (text) => {
        hasReceived = true;
        this.client.receive(JSON.parse(text));
      },
    });
    this.socket = opened;
    const heartbeat = setInterval(() => {
      if (!hasReceived) return replace();
      hasReceived = false;
      this.client.call('app.health', {}).catch(() => {});
    }, HEARTBEAT_MS);
  }
}
