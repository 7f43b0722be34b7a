// An RPC call that waits for the user and survives restarts of the app: it is sent again after each reconnection.
import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { codemuxHome, homePaths } from '../main/system/home';
import { argvOf, pidExists } from '../main/system/processes';
import { AppGoneError, type RunningApp, reachApp } from '../main/system/rpc/control-client';
import { parseMarkerName } from '../main/terminals/wire';
import type { Params, Result } from '../protocol/methods';

const RETRY_MS = 250;
const PING_MS = 1000;
/** An app that has not answered for this long counts as frozen. A busy machine can delay it by a second or two. */
const FROZEN_AFTER_MS = 3000;

/** `unreached`: no app has answered yet, and none runs. `gone`: the app that had the call has ended. */
export type Absence = 'unreached' | 'gone' | 'frozen';

/** Is called several times a second while the app is away. It throws to give up. */
type AbsenceCheck = (absence: Absence) => void | Promise<void>;

/** Whether a keeper (the process that holds the terminals, or the chats) runs. If so, the panes are alive, and the app may return. */
export function keeperRuns(): boolean {
  try {
    return readdirSync(homePaths(codemuxHome()).run).some((name) => {
      const keeper = parseMarkerName(name);
      if (!keeper || !pidExists(keeper.pid)) return false;
      // After a power cut, the recorded pid may belong to another program. Only on Linux is it cheap to check a
      // process's arguments.
      return process.platform !== 'linux' || argvOf(keeper.pid).includes(keeper.build);
    });
  } catch {
    return false;
  }
}

/** Waits for the app's reply, and runs the check while the reply is overdue. */
async function unlessGivenUp<Reply>(reply: Promise<Reply>, check: AbsenceCheck): Promise<Reply> {
  const replied = reply.then(() => true);
  for (let ms = FROZEN_AFTER_MS; !(await Promise.race([replied, sleep(ms, false, { ref: false })])); ms = RETRY_MS) {
    await check('frozen');
  }
  return reply;
}

/** Rejects when the connection ends, or when the check gives up on a frozen app. A freeze alone does not end the call. */
async function pingUntilFailure({ client }: RunningApp, check: AbsenceCheck, signal: AbortSignal): Promise<never> {
  for (;;) {
    await sleep(PING_MS, null, { signal });
    await unlessGivenUp(client.call('app.health', {}), check);
  }
}

export interface Asking {
  /** When the asker began to wait, by `performance.now()`. The default is the start of this process. */
  since?: number;
  /** Withdraws the call. */
  signal?: AbortSignal;
}

/** `params` is called for each attempt, so that a time-out in them can count from the first. */
export async function lastingCall<M extends 'question.ask' | 'hook.ask'>(
  method: M,
  params: () => Params<M>,
  check: AbsenceCheck,
  { since = 0, signal }: Asking = {},
): Promise<Result<M>> {
  const token = randomUUID();
  let absence: Absence = 'unreached';

  async function attempt(): Promise<Result<M> | null> {
    const connection = new AbortController();
    signal?.addEventListener('abort', () => connection.abort(), { signal: connection.signal });
    try {
      const app = await unlessGivenUp(reachApp(codemuxHome(), connection.signal), check);
      if (!app) return null;
      absence = 'gone';
      const reply = app.client.call(method, {
        ...params(),
        token,
        waited_ms: performance.now() - since,
        pid: process.pid,
      });
      return await Promise.race([reply, pingUntilFailure(app, check, connection.signal)]);
    } catch (error) {
      if (error instanceof AppGoneError) return null;
      throw error;
    } finally {
      connection.abort();
    }
  }

  for (; ; await sleep(RETRY_MS, null, { signal })) {
    const result = await attempt();
    if (result) return result;
    await check(absence);
  }
}
