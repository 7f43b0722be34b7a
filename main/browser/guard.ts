// Keeps pages away from Codemux's own servers, and from the user's files.
//
// There are two rules, since neither covers everything. The interception looks up any name, and follows the servers
// that start later, but does not see WebSockets. The resolver's rule stops those too, but knows only loopback's own
// names, and is fixed when the browser starts. The servers refuse the rest themselves, by Host and Origin.
import { lookup } from 'node:dns/promises';
import { BlockList, isIP } from 'node:net';
import { networkInterfaces } from 'node:os';
import type { CdpSession } from './cdp';

/** The browser has by then rewritten other spellings, such as 127.1. `[::*]` is ::1, and IPv4 written as IPv6. */
const LOOPBACK_PATTERNS = ['localhost', '*.localhost', '127.*', '0.0.0.0', '[::*]'];
/** An address leaves these ports out. */
const DEFAULT_PORT_PATTERNS: Record<number, string> = { 80: 'http://*', 443: 'https://*' };

const portOf = (url: URL): number => Number(url.port || (url.protocol === 'https:' ? 443 : 80));
const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

function isThisMachine(host: string): boolean {
  const address = host.replace(/^\[|\]$/g, '');
  if (!isIP(address)) return /(?:^|\.)localhost\.?$/.test(host);
  const own = new BlockList();
  own.addSubnet('127.0.0.0', 8);
  const assigned = Object.values(networkInterfaces()).flatMap((list = []) => list.map((one) => one.address));
  for (const one of ['0.0.0.0', '::', '::1', ...assigned]) own.addAddress(one, familyOf(one));
  return own.check(address, familyOf(address));
}

/** Whether the address names one of `ports` on this machine. It looks no name up. */
export const isOwnServer = (url: URL, ports: number[]): boolean =>
  ports.includes(portOf(url)) && isThisMachine(url.hostname);

export async function isForbidden(url: URL, ports: number[]): Promise<boolean> {
  if (url.protocol === 'file:' || isOwnServer(url, ports)) return true;
  if (!ports.includes(portOf(url))) return false;
  // A name that is unknown here may be known to the system's proxy.
  const found = await lookup(url.hostname, { all: true }).catch(() => []);
  return found.some(({ address }) => isThisMachine(address));
}

export const resolverRules = (ports: number[]): string[] =>
  ports.flatMap((port) => LOOPBACK_PATTERNS.map((host) => `MAP ${host}:${port} ~NOTFOUND`));

/** Fails the forbidden requests of every page, frame and worker. Returns the function that changes `ports`. */
export async function guardRequests(browser: CdpSession, ports: number[]): Promise<(ports: number[]) => void> {
  let guarded = ports;
  const rule = () => {
    const patterns = ['file:*', ...guarded.map((port) => DEFAULT_PORT_PATTERNS[port] ?? `*:${port}/*`)];
    return { patterns: patterns.map((urlPattern) => ({ urlPattern })) };
  };
  browser.on('Fetch.requestPaused', async ({ requestId, request }) => {
    if (await isForbidden(new URL(request.url), guarded))
      browser.tell('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' });
    else browser.tell('Fetch.continueRequest', { requestId });
  });
  await browser.send('Fetch.enable', rule());
  return (changed) => {
    guarded = changed;
    browser.tell('Fetch.enable', rule());
  };
}
