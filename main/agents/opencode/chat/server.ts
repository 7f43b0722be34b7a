// The HTTP server that `opencode acp` always opens in OpenCode 1. Codemux gives it a password, as otherwise anyone on
// the machine could run commands through it.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { HOST, OpenCodeHttp } from './http';

const USER = 'codemux';

/** Picks a free port for the server, since OpenCode does not report the port that it would choose. */
export async function reserveServer(name: string, cwd: string) {
  const probe = createServer().listen(0, HOST);
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  const password = randomBytes(24).toString('hex');
  const prefix = `${name.toUpperCase()}_SERVER`;
  return {
    args: ['--hostname', HOST, '--port', String(port)],
    env: { [`${prefix}_USERNAME`]: USER, [`${prefix}_PASSWORD`]: password },
    server: new OpenCodeHttp({ port, user: USER, password, query: { directory: cwd } }),
  };
}
