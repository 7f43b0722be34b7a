// The window in a browser that was paired for full control. The remote server offers it under `/window/`.
import { NOT_PAIRED } from '../../../protocol/device';
import type { SocketListener, TextSocket } from './encrypted-socket';

export const isOnDevice = location.protocol !== 'file:' && location.pathname.startsWith('/window/');

/** Leaving the page drops all that it held. The phone's page then pairs, or says why it must. */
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
  // Only a device loads the cipher.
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
