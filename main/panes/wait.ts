import { CodemuxError } from '../../protocol/errors';
import type { PaneState } from '../status/state';
import type { Emitter } from '../system/emitter';

/** With a longer delay, `setTimeout` fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export interface WaitLimits {
  /** Aborts when the caller disconnects. */
  signal: AbortSignal;
  /** Unix milliseconds. */
  deadline?: number;
}

/** Resolves with the first truthy value of `check`, which is called now and after each event. */
export function until<Found>(
  events: Pick<Emitter<unknown>, 'on'>,
  check: () => Found | undefined | false,
  { signal, deadline = Infinity }: WaitLimits,
  describe: () => string,
): Promise<Found> {
  const cleanUps: (() => void)[] = [];
  return new Promise<Found>((resolve, reject) => {
    const recheck = () => {
      try {
        const found = check();
        if (found) resolve(found);
      } catch (error) {
        reject(error);
      }
    };
    const abandon = () =>
      reject(new CodemuxError('unavailable', 'the wait was cancelled, since the caller closed its end'));
    const expire = () => reject(new CodemuxError('timeout', `timed out: ${describe()}`));
    const timer = deadline - Date.now() < MAX_TIMER_MS ? setTimeout(expire, deadline - Date.now()) : undefined;
    signal.addEventListener('abort', abandon);
    cleanUps.push(
      events.on(recheck),
      () => signal.removeEventListener('abort', abandon),
      () => clearTimeout(timer),
    );
    recheck();
    if (signal.aborted) abandon();
  }).finally(() => {
    for (const cleanUp of cleanUps) cleanUp();
  });
}

interface AwaitedPane {
  id: string;
  closed: boolean;
  state: PaneState;
  updated: Pick<Emitter, 'on'>;
}

/** Resolves with the result of `onMatch`, called at the moment of the match, since the pane may change a tick later. */
export function untilPane<Pane extends AwaitedPane, Found>(
  pane: Pane,
  matches: () => boolean,
  onMatch: (pane: Pane) => Found,
  limits: WaitLimits,
) {
  const check = () => {
    if (pane.closed) throw new CodemuxError('agent_not_running', `${pane.id} was closed while you waited`);
    return matches() && onMatch(pane);
  };
  return until(pane.updated, check, limits, () => `${pane.id} is still ${pane.state.shown.status}`);
}

export const waitLimits = (signal: AbortSignal, timeoutMs: number | undefined): WaitLimits => ({
  signal,
  deadline: timeoutMs === undefined ? undefined : Date.now() + timeoutMs,
});
