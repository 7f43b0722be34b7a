// The window in a browser that was paired for full control. The remote server offers it under `/window/`.
import { NOT_PAIRED } from '../../protocol/device';
import { loadCredentials, protocolsOf } from './credentials';

export const isOnDevice = location.protocol !== 'file:' && location.pathname.startsWith('/window/');

/** Leaving the page drops all that it held. The phone's page then pairs, or says why it must. */
const leave = () => location.replace('/');

/** A plain WebSocket, but on a paired device one that shows its secret. */
export function deviceSocket(url: string): WebSocket {
  if (!isOnDevice) return new WebSocket(url);
  const credentials = loadCredentials();
  if (credentials?.access !== 'full') leave();
  const socket = new WebSocket(url, credentials ? protocolsOf(credentials) : []);
  socket.addEventListener('close', ({ code }) => code === NOT_PAIRED && leave());
  return socket;
}
