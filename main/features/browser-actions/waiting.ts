// Waits on a page, which may instead freeze, crash or stop at a dialog.
import { setTimeout as sleep } from 'node:timers/promises';
import { CodemuxError } from '../../../protocol/errors';
import type { BrowserSession } from '../../browser/session';

export const ACTION_TIMEOUT_MS = 10_000;

/** One call's time limit, and the signal that its caller has gone. */
export interface Call {
  timeoutMs?: number;
  signal: AbortSignal;
}

export const crashed = () => new CodemuxError('unavailable', 'the page has crashed; open its address again');
const callerGone = () => new CodemuxError('unavailable', 'the caller has gone');

/** Never resolves if `signal` comes first. */
export function until(session: BrowserSession, isReached: () => boolean, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) return;
    if (isReached()) return resolve();
    const unsubscribe = session.changed.on(() => isReached() && resolve());
    signal.addEventListener('abort', unsubscribe);
  });
}

/**
 * Runs `work`, and fails with `late` when the time is up. Gives undefined if the page opens a dialog meanwhile, since it
 * then answers nothing until that is closed. `work` gets a signal that nobody waits for it any more.
 */
export async function within<Value>(
  session: BrowserSession,
  { timeoutMs = ACTION_TIMEOUT_MS, signal }: Call,
  late: string,
  work: (over: AbortSignal) => Promise<Value>,
): Promise<Value | undefined> {
  if (signal.aborted) throw callerGone();
  const over = new AbortController();
  const end = () => over.abort();
  signal.addEventListener('abort', end);
  const state = () => session.current?.state;
  const before = state();
  const hasCrashed = () => !!state()?.crashed && !before?.crashed;
  const hasNewDialog = () => !!state()?.dialog && state()?.dialog !== before?.dialog;
  try {
    return await Promise.race([
      work(over.signal),
      until(session, hasNewDialog, over.signal).then(() => undefined),
      until(session, hasCrashed, over.signal).then(() => Promise.reject(crashed())),
      sleep(timeoutMs, null, { signal: over.signal }).then(
        () => Promise.reject(new CodemuxError('timeout', late)),
        () => Promise.reject(callerGone()),
      ),
    ]);
  } finally {
    signal.removeEventListener('abort', end);
    end();
  }
}
