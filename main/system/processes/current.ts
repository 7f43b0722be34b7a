import { linux } from './linux';
import { MacOS } from './macos';
import type { Platform } from './platform';
import { run } from './run';
import { Windows } from './windows';

function choose(): Platform {
  if (process.platform === 'linux') return linux;
  return process.platform === 'win32' ? new Windows(run) : new MacOS(run);
}

export const platform = choose();
