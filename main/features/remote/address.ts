// Where the remote server listens, what devices call it, and so which requests are meant for it.
import type { IncomingHttpHeaders } from 'node:http';
import { isIP, isIPv6 } from 'node:net';
import * as z from 'zod';
import { CodemuxError } from '../../../protocol/errors';
import type { AddressChange } from '../../../protocol/remote';

export const addressSchema = z.object({ bind: z.string(), port: z.int(), public_url: z.url().nullable() });
export type Address = z.infer<typeof addressSchema>;

export const DEFAULT_ADDRESS: Address = { bind: '127.0.0.1', port: 7433, public_url: null };
const EVERY_INTERFACE = ['0.0.0.0', '::'];

const invalid = (message: string) => new CodemuxError('invalid_request', message);

const isLoopback = (host: string) => /^(localhost|127(\.\d+){3}|::1|\[::1\])$/.test(host);

const plainUrl = (host: string, port: number) => new URL(`http://${isIPv6(host) ? `[${host}]` : host}:${port}`);

export const urlOf = ({ bind, port, public_url }: Address): string => public_url ?? plainUrl(bind, port).href;

export function isInsecure(address: Address): boolean {
  const { protocol, hostname } = new URL(urlOf(address));
  return !isLoopback(address.bind) || (protocol === 'http:' && !isLoopback(hostname));
}

function publicUrl(text: string): string {
  const url = z.url({ protocol: /^https?$/ }).safeParse(text).success && new URL(text);
  if (!url) throw invalid(`"${text}" is not a web address; give one such as https://laptop.example.ts.net`);
  // A browser stores a device's key by origin, so any other page served from the same origin could use the key.
  if (url.href !== `${url.origin}/`) throw invalid(`Codemux needs a host or port of its own; give ${url.origin} alone`);
  return url.href;
}

/**
 * Applies a change to the address. `url` and `bind` are replaced together, so that naming a proxy never leaves an
 * earlier, wider `bind` in force.
 */
export function changed(current: Address, { url, bind, port = current.port, insecure_http }: AddressChange): Address {
  if (url === undefined && bind === undefined) return { ...current, port };
  const address = { bind: bind ?? DEFAULT_ADDRESS.bind, port, public_url: url ? publicUrl(url) : null };
  if (!isIP(address.bind) || address.bind.includes('%')) {
    throw invalid(`"${bind}" is not an IP address; give one of this machine's`);
  }
  if (EVERY_INTERFACE.includes(address.bind) && !address.public_url) {
    throw new CodemuxError('invalid_request', `a device cannot open ${bind}`, {
      cli: 'add --url, with the address that it should open',
      window: 'give the address that it should open',
    });
  }
  if (isInsecure(address) && !insecure_http) {
    throw new CodemuxError('refused', 'plain HTTP beyond this machine shows secrets to the network', {
      cli: 'use an https address, or codemux remote on --insecure-http',
      window: 'use an https address',
    });
  }
  return address;
}

/**
 * The Host check stops DNS rebinding, and the Origin check stops other web pages. The two are checked separately,
 * because a proxy may rewrite Host and leave Origin.
 */
export function isMeantFor(address: Address, { host, origin }: IncomingHttpHeaders): boolean {
  const own = [new URL(urlOf(address)), plainUrl('127.0.0.1', address.port), plainUrl('localhost', address.port)];
  const spellings = (url: URL) => [url.host, `${url.hostname}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`];
  return (
    own.flatMap(spellings).includes(host?.toLowerCase() ?? '') &&
    (origin === undefined || own.some((url) => url.origin === origin))
  );
}
