// Calls back when the bus may have changed: after a write, and periodically, since entries go stale and processes exit.
import { type FSWatcher, watch } from 'node:fs';
import type { HomePaths } from '../../system/home';

const DEBOUNCE_MS = 15;

/** Calls back soon after a record has changed. Null where the folder cannot be watched. */
export function watchRecords(paths: HomePaths, onChange: () => void, ignored?: string): FSWatcher | null {
  let timer: NodeJS.Timeout | undefined;
  const fire = () => {
    timer = undefined;
    onChange();
  };
  try {
    return watch(paths.bus, (_event, name) => {
      if (!name || (name.endsWith('.json') && name !== ignored)) timer ??= setTimeout(fire, DEBOUNCE_MS);
    })
      .on('error', () => {})
      .on('close', () => clearTimeout(timer));
  } catch {
    return null;
  }
}

/**
 * Follows the bus for CLI commands that watch or wait. A timer keeps the process alive until the returned function is
 * called.
 */
export function followBus(paths: HomePaths, onChange: () => void): () => void {
  let watcher = watchRecords(paths, onChange);
  const timer = setInterval(() => {
    watcher ??= watchRecords(paths, onChange);
    onChange();
  }, 500);
  return () => {
    clearInterval(timer);
    watcher?.close();
  };
}
