import { once } from 'node:events';
import { Socket } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Connection } from '../../system/rpc/connection';
import { SocketPeer } from './socket-peer';

test('a client that never finishes a line is dropped', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const socket = new Socket();
  new SocketPeer(socket, (send) => new Connection({}, send));
  socket.emit('data', Buffer.from('{"id":'));
  vi.advanceTimersByTime(29_000);
  expect(socket.destroyed).toBe(false);
  vi.advanceTimersByTime(1000);
  await once(socket, 'close');
});
