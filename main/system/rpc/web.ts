// Code shared by the two HTTP servers: the one of `codemux serve`, and the one for paired devices.
import { once } from 'node:events';
import type { Server } from 'node:http';
import type { WebSocket } from 'ws';
import type { Cipher } from '../../../protocol/device-cipher';
import { CodemuxError, codeOf, messageOf } from '../../../protocol/errors';
import type { Peer, Send } from './connection';
import { ownPorts } from './own-ports';
import { MAX_UNREAD_BYTES, receiveText } from './text-carrier';

/** The rest of the Content Security Policy is in each page's <meta> tag, where `frame-ancestors` does not work. */
export const PAGE_HEADERS = {
  'Content-Security-Policy': "frame-ancestors 'none'",
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
};

export const FORBIDDEN_UPGRADE = 'HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n';

export function carry<Made extends Peer>(socket: WebSocket, connect: (send: Send) => Made, cipher?: Cipher): Made {
  const connection = connect((message) => {
    if (socket.bufferedAmount > MAX_UNREAD_BYTES) socket.terminate();
    else socket.send(cipher ? cipher.encrypt(JSON.stringify(message)) : JSON.stringify(message));
  });
  socket.on('message', (data: Buffer) => {
    // A peer that has been told to close can go on sending.
    if (socket.readyState !== socket.OPEN) return;
    const text = cipher ? cipher.decrypt(data) : data.toString();
    if (text === null) socket.terminate();
    else receiveText(connection, text);
  });
  socket.on('error', () => socket.terminate()).on('close', () => connection.close());
  return connection;
}

const chooseAnother = (flag: string) => ({ cli: `choose another with ${flag}`, window: 'choose another' });

export async function listen(server: Server, port: number, host: string): Promise<void> {
  // Unreferenced, so that it cannot keep alive an app whose core has failed to start.
  await once(server.unref().listen(port, host), 'listening').catch((error) => {
    if (codeOf(error) === 'EADDRNOTAVAIL') {
      throw new CodemuxError('unavailable', `${host} is not an address of this machine`, chooseAnother('--bind'));
    }
    const cause = codeOf(error) === 'EADDRINUSE' ? 'it is in use' : messageOf(error);
    throw new CodemuxError('unavailable', `cannot listen on port ${port}: ${cause}`, chooseAnother('--port'));
  });
  ownPorts.add(server);
}
