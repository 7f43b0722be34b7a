// The calling end of the control socket, for the command line and for a second launch of the app.
import { once } from 'node:events';
import { createConnection } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '../../../protocol/client';
import { CodemuxError, codeOf } from '../../../protocol/errors';
import type { EventMessage } from '../../../protocol/messages';
import { controlSocket } from '../home';
import { readLines } from '../lines';

/** A frozen app still accepts connections, so only an answer shows that it is there. */
const TIMEOUT_MS = 5000;
const ABSENT = ['ENOENT', 'ECONNREFUSED', 'ENOTDIR'];
const FORBIDDEN = ['EPERM', 'EACCES'];

export class SandboxedError extends CodemuxError {
  constructor() {
    super(
      'unavailable',
      "this process may not open Codemux's socket; run the command outside the sandbox, or use the tools of codemux mcp",
    );
  }
}

export class AppGoneError extends CodemuxError {
  constructor() {
    super('unavailable', 'Codemux went away before it answered; start it again');
  }
}

export interface RunningApp {
  client: Client;
  pid: number;
  close(): void;
}

/**
 * Null when no app is running for this home. With a `signal`, the caller decides how long to wait for a frozen app:
 * there is no time-out, and the signal ends the connection.
 */
export async function reachApp(
  home: string,
  signal?: AbortSignal,
  onEvent?: (message: EventMessage) => void,
): Promise<RunningApp | null> {
  const socket = createConnection({ path: controlSocket(home), signal });
  try {
    await once(socket, 'connect');
  } catch (error) {
    if (ABSENT.includes(String(codeOf(error)))) return null;
    throw FORBIDDEN.includes(String(codeOf(error))) ? new SandboxedError() : error;
  }
  // A closed socket has no more events, so a call that is made on one must be failed here.
  const client = new Client(
    (request) => (socket.destroyed ? gone() : socket.write(`${JSON.stringify(request)}\n`)),
    onEvent,
  );
  const fail = (error: CodemuxError) => {
    client.failPending(error);
    socket.destroy();
  };
  const gone = (): void => fail(new AppGoneError());
  socket.on('error', gone).on('close', gone);
  readLines(socket, {
    onLine(line) {
      const message = JSON.parse(line);
      // An empty id means that the app could not parse a request, and so does not know which one failed.
      if (message.id === '') fail(new CodemuxError('unavailable', message.error.message));
      else client.receive(message);
    },
  });
  const frozen = () =>
    fail(new CodemuxError('unavailable', 'Codemux is running but does not answer; try again, or end its process'));
  const timer = signal ? undefined : setTimeout(frozen, TIMEOUT_MS);
  const { pid } = await client.call('app.health', {}).finally(() => clearTimeout(timer));
  return { client, pid, close: () => socket.destroy() };
}

/** Keeps trying while an app starts. Null once `hasFailed` says so, or the time is up. */
export async function awaitApp(home: string, withinMs: number, hasFailed = () => false): Promise<RunningApp | null> {
  for (const deadline = performance.now() + withinMs; performance.now() < deadline && !hasFailed(); await sleep(50)) {
    const app = await reachApp(home);
    if (app) return app;
  }
  return null;
}
