// JSON lines on a socket that only this user can open.
import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { CodemuxError } from '../../protocol/errors';
import { MAX_LINE_BYTES } from '../../protocol/limits';
import { readLines } from '../system/lines';
import type { Connect } from './connection';
import { MAX_UNREAD_BYTES, receiveText } from './text-carrier';

function serve(socket: Socket, connect: Connect): void {
  const connection = connect((message) => {
    if (socket.writableLength > MAX_UNREAD_BYTES) socket.destroy();
    else if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
  });
  readLines(socket, {
    maxBytes: MAX_LINE_BYTES,
    onLine: (line) => line.trim() && receiveText(connection, line),
    onTooLong: () => {
      connection.refuse(new CodemuxError('limit', 'a line is longer than 1 MiB, which is the limit'));
      socket.end();
    },
  });
  socket.on('error', () => socket.destroy()).on('close', () => connection.close());
}

/** The caller holds the home, so a socket that is already there is a dead one. */
export async function listenForCommands(address: string, connect: Connect): Promise<() => void> {
  const isFile = process.platform !== 'win32';
  if (isFile) rmSync(address, { force: true });
  const server = createServer((socket) => serve(socket, connect));
  await once(server.listen(address), 'listening');
  if (isFile) chmodSync(address, 0o600);
  return () => server.close();
}
