// The line to the core: the preload's bridge in the desktop app, a WebSocket in a browser.
import { create } from 'zustand';
import { Client } from '../../../protocol/client';
import { messageOf } from '../../../protocol/errors';
import type { LinkState } from '../../../protocol/link';
import type { Bridge, EventMessage, Events, Request } from '../../../protocol/messages';
import type { Method, Params, Result } from '../../../protocol/methods';
import type { View } from '../../../protocol/view';
import { reportFailure } from '../../ui/state';
import { type OpenSocket, socketOpener } from '../device/device-socket';
import type { TextSocket } from '../device/encrypted-socket';

declare global {
  interface Window {
    codemux?: Bridge;
  }
}

const RETRY_MS = 1000;
/** A tunnel can die without closing. A socket that says nothing between two of these beats is given up. */
const HEARTBEAT_MS = 10_000;

/** The core's events, and the view that each new connection starts from. */
type Incoming = Events & { attached: View };

export const bridge = window.codemux;
export const useConnection = create<'connecting' | 'open' | 'lost'>(() => 'connecting');
/** Null unless `codemux connect` opened this window, on another machine's Codemux. */
export const useLink = create<LinkState | null>(() => null);

/** The bridge, where the terminals run on this machine, so that its files and folders mean something to them. */
export const localBridge = (): Bridge | undefined => (useLink.getState() ? undefined : bridge);

const events = new EventTarget();
let socket: TextSocket | undefined;
let retry: number | undefined;

function emit({ event, data }: EventMessage | { event: 'attached'; data: View }): void {
  events.dispatchEvent(new CustomEvent(event, { detail: data }));
}

export function onEvent<Name extends keyof Incoming>(
  name: Name,
  listener: (data: Incoming[Name]) => void,
  signal?: AbortSignal,
): void {
  events.addEventListener(name, (event) => listener((event as CustomEvent).detail), { signal });
}

function send(request: Request): void {
  if (bridge) bridge.send(request);
  else if (socket?.isOpen) socket.send(JSON.stringify(request));
}

export const core = new Client(send, emit);

/** Calls the core on the user's behalf. A failure is shown to them, and gives undefined. */
export async function act<M extends Method>(method: M, params: Params<M>): Promise<Result<M> | undefined> {
  try {
    return await core.call(method, params);
  } catch (error) {
    if (useConnection.getState() === 'open') reportFailure(messageOf(error));
    return undefined;
  }
}

function lose(tryAgain: () => void): void {
  useConnection.setState('lost');
  core.failPending(new Error('The connection to Codemux was lost.'));
  clearTimeout(retry);
  retry = window.setTimeout(tryAgain, RETRY_MS);
}

async function attach(): Promise<void> {
  try {
    emit({ event: 'attached', data: await core.call('window.attach', {}) });
    useConnection.setState('open');
  } catch {
    // A socket that has closed is being replaced already.
    if (bridge || socket?.isOpen) lose(attach);
  }
}

function openSocket(open: OpenSocket): void {
  const opened = open(new URL('./socket', location.href).href.replace(/^http/, 'ws'), {
    onOpen: attach,
    onClose: replace,
    onMessage(text) {
      hasHeard = true;
      core.receive(JSON.parse(text));
    },
  });
  socket = opened;
  let hasHeard = true;
  const heartbeat = setInterval(() => {
    if (!hasHeard) return replace();
    hasHeard = false;
    core.call('app.health', {}).catch(() => {});
  }, HEARTBEAT_MS);
  // Without waiting for the closing handshake, which a dead link never finishes.
  function replace(): void {
    clearInterval(heartbeat);
    opened.close();
    useLink.setState((link) => link && { ...link, problem: '`codemux connect` has ended; run it again' }, true);
    lose(() => openSocket(open));
  }
}

export function connect(): void {
  onEvent('link', (link) => {
    useLink.setState(link, true);
    if (link.problem !== null) lose(attach);
  });
  if (bridge) {
    bridge.listen((message) => core.receive(message));
    attach();
  } else {
    socketOpener().then((open) => open && openSocket(open));
  }
}
