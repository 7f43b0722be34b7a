// The line to the core: the preload's bridge in the desktop app, a WebSocket in a browser.
import { create } from 'zustand';
import { Client } from '../../protocol/client';
import { messageOf } from '../../protocol/errors';
import type { Bridge, EventMessage, Events, Request } from '../../protocol/messages';
import type { Method, Params, Result } from '../../protocol/methods';
import type { View } from '../../protocol/view';
import { deviceSocket } from '../remote/device-socket';
import { reportFailure } from '../ui/state';

declare global {
  interface Window {
    codemux?: Bridge;
  }
}

const RETRY_MS = 1000;

/** The core's events, and the view that each new connection starts from. */
type Incoming = Events & { attached: View };

export const bridge = window.codemux;
export const useConnection = create<'connecting' | 'open' | 'lost'>(() => 'connecting');

const events = new EventTarget();
let socket: WebSocket | undefined;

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
  else if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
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

async function attach(): Promise<void> {
  try {
    emit({ event: 'attached', data: await core.call('window.attach', {}) });
    useConnection.setState('open');
  } catch {
    useConnection.setState('lost');
    if (bridge) setTimeout(attach, RETRY_MS);
    else socket?.close();
  }
}

function openSocket(): void {
  socket = deviceSocket(new URL('./socket', location.href).href.replace(/^http/, 'ws'));
  socket.onopen = attach;
  socket.onmessage = ({ data }) => core.receive(JSON.parse(data));
  socket.onclose = () => {
    useConnection.setState('lost');
    core.failPending(new Error('The connection to Codemux was lost.'));
    setTimeout(openSocket, RETRY_MS);
  };
}

export function connect(): void {
  if (bridge) {
    bridge.listen((message) => core.receive(message));
    attach();
  } else {
    openSocket();
  }
}
