// The address at which a browser reaches a server.
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { PortAddress } from '../../../protocol/ports';
import type { Listener } from '../../system/processes';
import { newSecret } from '../../system/rpc/http-guard';
import { listen, PAGE_HEADERS } from '../../system/rpc/web';

const FOLLOWED_WITHIN_MS = 10_000;
const LOOPBACK_FOR_ALL: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

const plainAddress = ({ address }: Listener) => address.replace(/^::ffff:|%.*/g, '');

/** `own` are the server's sockets on one port. `others` are the machine's other sockets. */
export function addressOf(own: [Listener, ...Listener[]], others: Listener[]): PortAddress {
  const { port } = own[0];
  const reachable = own.map(plainAddress).map((address) => LOOPBACK_FOR_ALL[address] ?? address);
  const loopback = reachable.find((address) => Object.values(LOOPBACK_FOR_ALL).includes(address));
  const address = loopback ?? plainAddress(own[0]);
  // `localhost` is both 127.0.0.1 and ::1, and another program may have the same port on the other of them.
  const isUnambiguous = loopback && !others.some((other) => other.port === port);
  const host = isUnambiguous ? 'localhost' : address.includes(':') ? `[${address}]` : address;
  return { url: `http://${host}:${port}/`, on_network: own.some(({ address }) => address in LOOPBACK_FOR_ALL) };
}

/**
 * Returns a single-use URL that redirects to `url`. It is on a new loopback port, which no ssh tunnel forwards, so only
 * a browser on this machine can follow it.
 */
export async function redirectTo(url: string, onNotFollowed: () => void): Promise<string> {
  const path = `/${newSecret()}`;
  const server = createServer((request, response) => {
    if (request.url !== path) return void response.writeHead(404).end();
    clearTimeout(timer);
    server.close();
    response.writeHead(302, { ...PAGE_HEADERS, Location: url, Connection: 'close' }).end();
  });
  const timer = setTimeout(() => {
    server.close().closeAllConnections();
    onNotFollowed();
  }, FOLLOWED_WITHIN_MS).unref();
  await listen(server, 0, '127.0.0.1');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`;
}
