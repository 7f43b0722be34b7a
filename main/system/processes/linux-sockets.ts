// Reads the listening sockets from /proc/net/tcp and /proc/net/tcp6.
import { open } from 'node:fs/promises';
import { SocketAddress } from 'node:net';
import { endianness } from 'node:os';
import type { Listener } from './platform';

/** The columns are: number, local address, remote address, state, five others, and the socket's inode. */
const ROW = /^ *\d+: ([\dA-F]+):([\dA-F]{4}) \S+ ([\dA-F]{2})(?: +\S+){5} +(\d+) /gm;
const LISTEN = '0A';
const CHUNK_BYTES = 4096;

/** The kernel prints an address as 32-bit numbers in the machine's byte order. */
function addressOf(hex: string): string {
  const bytes = Buffer.from(hex, 'hex');
  if (endianness() === 'LE') bytes.swap32();
  if (bytes.length === 4) return bytes.join('.');
  const address = bytes.toString('hex').replace(/.{4}(?!$)/g, '$&:');
  return new SocketAddress({ address, family: 'ipv6' }).address;
}

export const parseSocketTable = (table: string): Listener[] =>
  [...table.matchAll(ROW)]
    .filter(([, , , state]) => state === LISTEN)
    .map(([, address = '', port = '', , inode]) => ({
      port: Number.parseInt(port, 16),
      address: addressOf(address),
      id: `socket:[${inode}]`,
    }));

/** The kernel lists the listening sockets first, so this stops at the first connection, of which there may be thousands. */
async function readListeningRows(name: string): Promise<string> {
  const file = await open(name);
  try {
    for (let table = ''; ; ) {
      const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(CHUNK_BYTES), 0, CHUNK_BYTES, null);
      table += buffer.toString('latin1', 0, bytesRead);
      if (bytesRead === 0 || [...table.matchAll(ROW)].some(([, , , state]) => state !== LISTEN)) return table;
    }
  } finally {
    await file.close();
  }
}

/** A listener's id is what its holders' links in /proc/PID/fd point to. */
export async function linuxListeners(): Promise<Listener[] | null> {
  const tables = ['/proc/net/tcp', '/proc/net/tcp6'].map((name) => readListeningRows(name).catch(() => null));
  // A machine without IPv6 has no second table.
  const [ipv4, ipv6] = await Promise.all(tables);
  return typeof ipv4 === 'string' ? parseSocketTable(ipv4 + (ipv6 ?? '')) : null;
}
