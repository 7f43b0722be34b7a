// Tells when the bus may read differently: after a write, and as time passes, for staleness and deaths.
import { type FSWatcher, watch } from 'node:fs';
import type { HomePaths } from '../../system/home';

const SETTLE_MS = 15;

/** Calls back soon after a record has changed. Null where the folder cannot be watched. */
export function watchRecords(paths: HomePaths, onChange: () => void, ignored?: string): FSWatcher | null {
  let timer: NodeJS.Timeout | undefined;
  const fire = () => {
    timer = undefined;
    onChange();
  };
  try {
    return watch(paths.bus, (_event, name) => {
      if (!name || (name.endsWith('.json') && name !== ignored)) timer ??= setTimeout(fire, SETTLE_MS);
    })
      .on('error', () => {})
      .on('close', () => clearTimeout(timer));
  } catch {
    return null;
  }
}

/** For a command, which lives no longer than it follows. Gives the function that stops it. */
export function followBus(paths: HomePaths, look: () => void): () => void {
  let watcher = watchRecords(paths, look);
  const timer = setInterval(() => {
    watcher ??= watchRecords(paths, look);
    look();
  }, 500);
  return () => {
    clearInterval(timer);
    watcher?.close();
  };
}
