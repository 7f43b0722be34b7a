// Serves the window's React app to a browser. The secret is the first part of every path: a cookie would be
// sent to every other port of this host too, and so to other users' servers.
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import express from 'express';
import { WebSocketServer } from 'ws';
import { MAX_LINE_BYTES } from '../../../protocol/limits';
import type { ConnectPeer } from '../../system/rpc/connection';
import { isTrusted, newSecret } from '../../system/rpc/http-guard';
import { carry, FORBIDDEN_UPGRADE, listen, PAGE_HEADERS } from '../../system/rpc/web';

export async function serveBrowser(options: { port: number; rendererFolder: string; connect: ConnectPeer }) {
  const secret = newSecret();
  const isAllowed = (request: IncomingMessage) => isTrusted(request, request.url?.split(/[/?]/)[1], secret);

  const app = express().disable('x-powered-by');
  app.use((request, response, next) => {
    response.set(PAGE_HEADERS);
    if (isAllowed(request)) next();
    else response.status(403).type('text').send('Open the address that `codemux serve` printed.\n');
  });
  app.use(`/${secret}`, express.static(options.rendererFolder));

  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_LINE_BYTES });
  const server = createServer(app).on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    if (isAllowed(request))
      sockets.handleUpgrade(request, socket, head, (upgraded) => carry(upgraded, options.connect));
    else socket.end(FORBIDDEN_UPGRADE);
  });
  await listen(server, options.port, '127.0.0.1');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/${secret}/`;
}
