// The line to the core. It is open only while the page is in sight, and is doubted as soon as it falls silent.
import { Client } from '../../protocol/client';
import { type Credentials, NOT_PAIRED } from '../../protocol/device';
import { messageOf } from '../../protocol/errors';
import type { EventMessage } from '../../protocol/messages';
import type { Method, Params } from '../../protocol/methods';
import type { PhoneView } from '../../protocol/remote';
import { forgetCredentials, protocolsOf } from '../remote/credentials';
import { BLANK, usePhone } from './state';

const BEAT_MS = 4000;
/** Opening may take longer than a beat, on a slow network or with long questions to fetch. */
const OPENS_WITHIN_MS = 15_000;
const RETRY_MS = 1500;
const CUT = 'The connection was lost, so this may not have arrived.';

let socket: WebSocket | undefined;
let timer: number | undefined;

function applied({ agents, questions }: PhoneView, { event, data }: EventMessage): PhoneView {
  if (event === 'phone.agents') return { agents: data, questions };
  if (event === 'question') return { agents, questions: [...questions, data] };
  if (event === 'question.closed') return { agents, questions: questions.filter(({ id }) => id !== data.question_id) };
  return { agents, questions };
}

export const core = new Client(
  (request) => {
    if (socket?.readyState !== WebSocket.OPEN) throw new Error(CUT);
    socket.send(JSON.stringify(request));
  },
  (message) => usePhone.setState(({ view }) => ({ view: view && applied(view, message) })),
);

/** Calls the core on the user's behalf, and tells them if that fails. */
export async function act<M extends Method>(method: M, params: Params<M>): Promise<boolean> {
  usePhone.setState({ failure: null });
  try {
    await core.call(method, params);
    return true;
  } catch (error) {
    if (usePhone.getState().credentials) usePhone.setState({ failure: messageOf(error) });
    return false;
  }
}

function after(ms: number, next: () => void): void {
  clearTimeout(timer);
  timer = window.setTimeout(next, ms);
}

function hangUp(): void {
  clearTimeout(timer);
  if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
  socket = undefined;
  usePhone.setState({ view: null });
  core.failPending(new Error(CUT));
}

function lose(): void {
  hangUp();
  usePhone.setState({ lost: true });
  after(RETRY_MS, dial);
}

function forget(credentials: Credentials): void {
  forgetCredentials(credentials);
  usePhone.setState({ ...BLANK, credentials: null, revoked: true });
}

/** A dead line looks like a quiet one until something is asked of it. */
function beat(): void {
  after(BEAT_MS, () => {
    after(BEAT_MS, lose);
    core.call('phone.ping', {}).then(beat, () => {});
  });
}

function attached(view: PhoneView): void {
  usePhone.setState({ view, lost: false });
  beat();
}

function dial(): void {
  hangUp();
  const { credentials } = usePhone.getState();
  if (!credentials || document.hidden) return;
  after(OPENS_WITHIN_MS, lose);
  socket = new WebSocket(`${location.origin.replace(/^http/, 'ws')}/socket`, protocolsOf(credentials));
  socket.onopen = () => core.call('phone.attach', {}).then(attached, () => {});
  socket.onmessage = ({ data }) => core.receive(JSON.parse(data));
  socket.onclose = ({ code }) => (code === NOT_PAIRED ? forget(credentials) : lose());
}

export function keepConnected(): void {
  document.addEventListener('visibilitychange', dial);
  for (const type of ['online', 'offline']) window.addEventListener(type, dial);
  usePhone.subscribe((now, before) => now.credentials !== before.credentials && dial());
  dial();
}
