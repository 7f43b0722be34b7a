// The control socket: JSON lines on a Unix socket or named pipe that only this user can open.
import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import type { Connect } from '../../system/rpc/connection';
import { SocketPeer } from './socket-peer';

/** The caller holds the lock on the home folder, so an existing socket file is left from a dead process. */
export async function listenForCommands(address: string, connect: Connect): Promise<() => void> {
  const isFile = process.platform !== 'win32';
  if (isFile) rmSync(address, { force: true });
  const server = createServer({ allowHalfOpen: true }, (socket) => new SocketPeer(socket, connect));
  await once(server.listen(address), 'listening');
  if (isFile) chmodSync(address, 0o600);
  return () => server.close();
}
