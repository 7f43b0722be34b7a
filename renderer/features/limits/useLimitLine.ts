import { useSyncExternalStore } from 'react';
import { limitLine, type UsageLimit } from '../../../protocol/usage-limit';

/** The line names the day unless that is today, so it changes at midnight, which may pass while the machine sleeps. */
function watchDay(onChange: () => void): () => void {
  let timer: number | undefined;
  function tick() {
    clearTimeout(timer);
    onChange();
    timer = window.setTimeout(tick, new Date().setHours(24, 0, 0, 0) - Date.now());
  }
  tick();
  window.addEventListener('focus', tick);
  return () => {
    clearTimeout(timer);
    window.removeEventListener('focus', tick);
  };
}

export const useLimitLine = (limit: UsageLimit): string => useSyncExternalStore(watchDay, () => limitLine(limit));
