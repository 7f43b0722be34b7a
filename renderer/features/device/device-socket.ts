// Opens the window's WebSocket. On a device that is paired for full control, the window is served under `/window/`, and
// its socket is encrypted.
import { NOT_PAIRED } from '../../../protocol/device';
import type { SocketListener, TextSocket } from './encrypted-socket';

export const isOnDevice = location.protocol !== 'file:' && location.pathname.startsWith('/window/');

/** Goes to the phone's page, which offers to pair. Leaving also discards all that this page held in memory. */
const leave = () => location.replace('/');

export type OpenSocket = (url: string, listener: SocketListener) => TextSocket;

const openPlain: OpenSocket = (url, { onOpen, onMessage, onClose }) => {
  const socket = new WebSocket(url);
  socket.onopen = onOpen;
  socket.onmessage = ({ data }) => onMessage(data);
  socket.onclose = ({ code }) => onClose(code);
  return {
    get isOpen() {
      return socket.readyState === WebSocket.OPEN;
    },
    send: (text) => socket.send(text),
    close: () => Object.assign(socket, { onclose: null }).close(),
  };
};

/** How this page opens its sockets: encrypted on a paired device. Null while the page is being left. */
export async function socketOpener(): Promise<OpenSocket | null> {
  if (!isOnDevice) return openPlain;
  // The cipher is loaded only on a paired device.
  const [{ loadCredentials }, { EncryptedSocket }] = await Promise.all([
    import('./credentials'),
    import('./encrypted-socket'),
  ]);
  const credentials = await loadCredentials();
  if (credentials?.access !== 'full') {
    leave();
    return null;
  }
  return (url, listener) =>
    new EncryptedSocket(url, credentials, {
      ...listener,
      onClose: (code) => (code === NOT_PAIRED ? leave() : listener.onClose(code)),
    });
}
