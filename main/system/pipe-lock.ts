// On Windows a named pipe is a lock: only one process can create it, and it disappears when that process ends.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { codeOf } from '../../protocol/errors';

/** Returns the function that unlocks, or null when another process holds the lock. */
export async function lockPipe(address: string): Promise<(() => void) | null> {
  const server = createServer((socket) => socket.destroy()).unref();
  try {
    await once(server.listen(address), 'listening');
  } catch (error) {
    if (codeOf(error) === 'EADDRINUSE') return null;
    throw error;
  }
  return () => server.close();
}
