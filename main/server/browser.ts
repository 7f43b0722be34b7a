// The window's own React app, for a browser. The secret is the first part of every path: a cookie would be
// sent to every other port of this host too, and so to other users' servers.
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import express from 'express';
import { type WebSocket, WebSocketServer } from 'ws';
import { CodemuxError, codeOf } from '../../protocol/errors';
import { MAX_LINE_BYTES } from '../../protocol/limits';
import type { Connect } from './connection';
import { isTrusted, newSecret } from './http-guard';
import { MAX_UNREAD_BYTES, receiveText } from './text-carrier';

/** The page carries the rest of its policy, but this part works only as a header. */
const HEADERS = {
  'Content-Security-Policy': "frame-ancestors 'none'",
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
};

function serve(socket: WebSocket, connect: Connect): void {
  const connection = connect((message) => {
    if (socket.bufferedAmount > MAX_UNREAD_BYTES) socket.terminate();
    else socket.send(JSON.stringify(message));
  });
  socket.on('message', (data) => receiveText(connection, data.toString()));
  socket.on('error', () => socket.terminate()).on('close', () => connection.close());
}

export async function serveBrowser(options: { port: number; rendererFolder: string; connect: Connect }) {
  const secret = newSecret();
  const isAllowed = (request: IncomingMessage) => isTrusted(request, request.url?.split(/[/?]/)[1], secret);

  const app = express().disable('x-powered-by');
  app.use((request, response, next) => {
    response.set(HEADERS);
    if (isAllowed(request)) next();
    else response.status(403).type('text').send('Open the address that `codemux serve` printed.\n');
  });
  app.use(`/${secret}`, express.static(options.rendererFolder));

  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_LINE_BYTES });
  const server = createServer(app).on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    if (isAllowed(request))
      sockets.handleUpgrade(request, socket, head, (upgraded) => serve(upgraded, options.connect));
    else socket.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n');
  });
  // Unreferenced, so that it cannot keep alive an app whose core has failed to start.
  await once(server.unref().listen(options.port, '127.0.0.1'), 'listening').catch((error) => {
    const cause = codeOf(error) === 'EADDRINUSE' ? 'it is in use' : error.message;
    throw new CodemuxError(
      'unavailable',
      `cannot listen on port ${options.port}: ${cause}; choose another with --port`,
    );
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/${secret}/`;
}
