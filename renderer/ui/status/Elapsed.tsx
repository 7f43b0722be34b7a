import { useCallback, useSyncExternalStore } from 'react';
import { shortDuration } from '../../../protocol/text';

const SECOND = 1000;
const MINUTE = 60 * SECOND;

/** Calls back whenever the time since `since` may read differently, and sleeps while the window is hidden. */
function watchClock(since: number, onTick: () => void): () => void {
  let timer: number | undefined;
  function tick() {
    clearTimeout(timer);
    onTick();
    const now = Date.now();
    const elapsed = Math.max(0, now - since);
    const changesAt = elapsed < MINUTE ? now + 1 : now + MINUTE - (elapsed % MINUTE);
    // Ticks on the clock's whole seconds, so that all the timers on screen change in one frame.
    if (!document.hidden) timer = window.setTimeout(tick, Math.ceil(changesAt / SECOND) * SECOND - now);
  }
  tick();
  document.addEventListener('visibilitychange', tick);
  return () => {
    clearTimeout(timer);
    document.removeEventListener('visibilitychange', tick);
  };
}

export function Elapsed({ since }: { since: number }) {
  const subscribe = useCallback((onTick: () => void) => watchClock(since, onTick), [since]);
  return useSyncExternalStore(subscribe, () => shortDuration(Date.now() - since));
}

/** Shows the time left until `until`. It renders again every second, so use it only for a time that is near. */
export function Remaining({ until }: { until: number }) {
  const subscribe = useCallback((onTick: () => void) => watchClock(until, onTick), [until]);
  return useSyncExternalStore(subscribe, () => shortDuration(until - Date.now()));
}
