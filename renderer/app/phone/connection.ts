// The phone's connection to the core. It is open only while the page is visible, and reopens when a heartbeat fails.
import { Client } from '../../../protocol/client';
import { NOT_PAIRED } from '../../../protocol/device';
import { messageOf } from '../../../protocol/errors';
import type { EventMessage } from '../../../protocol/messages';
import type { Method, Params } from '../../../protocol/methods';
import type { PhoneView } from '../../../protocol/remote';
import { loadCredentials } from '../../features/device/credentials';
import { EncryptedSocket } from '../../features/device/encrypted-socket';
import { INITIAL, usePhone } from './state';

const HEARTBEAT_MS = 4000;
/**
 * The time limit for opening the connection. It can take longer than a heartbeat, on a slow network or with long
 * questions to fetch.
 */
const OPENS_WITHIN_MS = 15_000;
const RETRY_MS = 1500;
const CONNECTION_LOST = 'The connection was lost, so this may not have arrived.';

let socket: EncryptedSocket | undefined;
let timer: number | undefined;

function applied({ agents, questions }: PhoneView, { event, data }: EventMessage): PhoneView {
  if (event === 'phone.agents') return { agents: data, questions };
  if (event === 'question') return { agents, questions: [...questions, data] };
  if (event === 'question.closed') return { agents, questions: questions.filter(({ id }) => id !== data.question_id) };
  return { agents, questions };
}

export const core = new Client(
  (request) => {
    if (!socket?.isOpen) throw new Error(CONNECTION_LOST);
    socket.send(JSON.stringify(request));
  },
  (message) =>
    usePhone.setState(({ view, undoEvents }) => ({
      view: view && applied(view, message),
      undoEvents: undoEvents + Number(message.event === 'undo'),
    })),
);

/** Calls the core on the user's behalf, and tells them if that fails. */
export async function act<M extends Method>(method: M, params: Params<M>): Promise<boolean> {
  usePhone.setState({ failure: null });
  try {
    await core.call(method, params);
    return true;
  } catch (error) {
    if (!usePhone.getState().revoked) usePhone.setState({ failure: messageOf(error) });
    return false;
  }
}

function after(ms: number, next: () => void): void {
  clearTimeout(timer);
  timer = window.setTimeout(next, ms);
}

function disconnect(): void {
  clearTimeout(timer);
  socket?.close();
  socket = undefined;
  usePhone.setState({ view: null });
  core.failPending(new Error(CONNECTION_LOST));
}

function retryLater(): void {
  disconnect();
  usePhone.setState({ lost: true });
  after(RETRY_MS, connect);
}

/**
 * Shows that the device was revoked. The key is kept to try again later, because any program on the port can claim that
 * it was revoked.
 */
function showRevoked(): void {
  disconnect();
  usePhone.setState({ ...INITIAL, revoked: true });
}

/** Pings the core regularly, because a dead connection cannot otherwise be told from an idle one. */
function scheduleHeartbeat(): void {
  after(HEARTBEAT_MS, () => {
    after(HEARTBEAT_MS, retryLater);
    core.call('phone.ping', {}).then(scheduleHeartbeat, () => {});
  });
}

function attached(view: PhoneView): void {
  usePhone.setState({ view, lost: false, revoked: false });
  scheduleHeartbeat();
}

function connect(): void {
  disconnect();
  const { credentials } = usePhone.getState();
  if (!credentials || document.hidden) return;
  after(OPENS_WITHIN_MS, retryLater);
  socket = new EncryptedSocket(`${location.origin.replace(/^http/, 'ws')}/socket`, credentials, {
    onOpen: () => core.call('phone.attach', {}).then(attached, () => {}),
    onMessage: (text) => core.receive(JSON.parse(text)),
    onClose: (code) => (code === NOT_PAIRED ? showRevoked() : retryLater()),
  });
}

/** Another tab may have paired again, and so replaced the key. */
async function reloadCredentials(): Promise<void> {
  const credentials = await loadCredentials();
  if (credentials) usePhone.setState({ credentials });
  else connect();
}

/** Resolves once it is known whether this device is paired. */
export function keepConnected(): Promise<void> {
  document.addEventListener('visibilitychange', () => (document.hidden ? disconnect() : reloadCredentials()));
  for (const type of ['online', 'offline']) window.addEventListener(type, connect);
  usePhone.subscribe((now, before) => now.credentials !== before.credentials && connect());
  return reloadCredentials();
}
