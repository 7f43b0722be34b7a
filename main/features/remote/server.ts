// The server that devices reach. Its pages hold no data and need no key; all data goes through the WebSocket.
// No cookie is used: it would be sent to every other port of the host too.
import { createServer } from 'node:http';
import path from 'node:path';
import { parse as parseQuery } from 'node:querystring';
import express, { type ErrorRequestHandler } from 'express';
import { type WebSocket, WebSocketServer } from 'ws';
import * as z from 'zod';
import { DEVICE_PROTOCOL, NOT_PAIRED, SIGNED } from '../../../protocol/device';
import { type Cipher, createCipher, TAG_BYTES } from '../../../protocol/device-cipher';
import { CodemuxError } from '../../../protocol/errors';
import { MAX_LINE_BYTES } from '../../../protocol/limits';
import type { Access } from '../../../protocol/remote';
import type { Connect } from '../../system/rpc/connection';
import { newSecret } from '../../system/rpc/http-guard';
import { carry, FORBIDDEN_UPGRADE, listen, PAGE_HEADERS } from '../../system/rpc/web';
import { type Address, isMeantFor } from './address';
import { type Devices, sign } from './devices';
import type { SavedDevice } from './remote-file';

/** How often each socket is pinged. Proxies close a connection after a minute of silence. */
const PING_MS = 25_000;
const HANDSHAKE_MS = 15_000;
const WRONG_NAME = 'Codemux does not answer to this address. Name it with: codemux remote on --url ADDRESS\n';

const pairing = z.object({ code: z.string(), name: z.string().default(''), replaces: z.string().optional() });
const hex256 = z.string().regex(/^[0-9a-f]{64}$/);
const hello = z.object({ key_id: hex256, nonce: hex256 });

export interface ServerParts {
  distFolder: string;
  devices: Devices;
  connectAs(access: Access): Connect;
  address(): Address;
}

const handleError: ErrorRequestHandler = (error, _request, response, _next) => {
  if (!(error instanceof CodemuxError)) response.status(400).json({ error: 'The request is malformed.' });
  else response.status(error.code === 'refused' ? 403 : 500).json({ error: error.message });
};

function pages({ distFolder, devices, address }: ServerParts) {
  return express()
    .disable('x-powered-by')
    .use((request, response, next) => {
      response.set(PAGE_HEADERS);
      if (isMeantFor(address(), request.headers)) next();
      else response.status(403).type('text').send(WRONG_NAME);
    })
    .post('/pair', express.json({ limit: '4kb' }), (request, response) => {
      const { code, name, replaces } = pairing.parse(request.body);
      response.set('Cache-Control', 'no-store').json(devices.pair(code, name, replaces));
    })
    .use('/window', express.static(path.join(distFolder, 'renderer')))
    .use(express.static(path.join(distFolder, 'phone')))
    .use(handleError);
}

/** A phone that has left its network does not close its socket, so one that misses a ping is dropped. */
function dropWhenSilent(socket: WebSocket): void {
  let hasAnswered = true;
  const timer = setInterval(() => {
    if (hasAnswered) socket.ping();
    else socket.terminate();
    hasAnswered = false;
  }, PING_MS);
  socket.on('pong', () => (hasAnswered = true)).on('close', () => clearInterval(timer));
}

function admit(socket: WebSocket, device: SavedDevice, cipher: Cipher, { devices, connectAs }: ServerParts): void {
  socket.send(cipher.encrypt(''));
  const connection = carry(socket, connectAs(device.access), cipher);
  const disconnect = () => {
    socket.close(NOT_PAIRED);
    connection.close();
  };
  connection.onClose(devices.connected(device.id, disconnect));
  dropWhenSilent(socket);
}

/** The server's side of the handshake that `device-cipher.ts` describes. */
function authenticate(socket: WebSocket, { key_id, nonce }: z.infer<typeof hello>, parts: ServerParts): void {
  const timer = setTimeout(() => socket.terminate(), HANDSHAKE_MS);
  socket.on('error', () => socket.terminate()).on('close', () => clearTimeout(timer));
  const serverNonce = newSecret();
  socket.send(serverNonce);
  socket.once('message', (proof: Buffer) => {
    clearTimeout(timer);
    const device = parts.devices.byKeyId(key_id);
    if (!device) return socket.close(NOT_PAIRED);
    const cipher = createCipher(sign(device, SIGNED.session(nonce, serverNonce)), 'server');
    if (cipher.decrypt(proof) === null) socket.terminate();
    else admit(socket, device, cipher, parts);
  });
}

/** Returns the function that closes the server and all its connections. */
export async function serveDevices({ bind, port }: Address, parts: ServerParts): Promise<() => void> {
  const handleProtocols = () => DEVICE_PROTOCOL;
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_LINE_BYTES + TAG_BYTES, handleProtocols });
  const server = createServer(pages(parts)).on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    const offered = hello.safeParse(parseQuery(request.url?.split('?')[1] ?? '')).data;
    if (offered && isMeantFor(parts.address(), request.headers))
      sockets.handleUpgrade(request, socket, head, (upgraded) => authenticate(upgraded, offered, parts));
    else socket.end(FORBIDDEN_UPGRADE);
  });
  await listen(server, port, bind);
  return () => {
    server.close();
    server.closeAllConnections();
    for (const socket of sockets.clients) socket.terminate();
  };
}
