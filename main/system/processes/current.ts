import path from 'node:path';
import { linux } from './linux';
import { MacOS } from './macos';
import type { Platform } from './platform';
import { run } from './run';
import { Windows } from './windows';

function choose(): Platform {
  // Lets the tests run the whole app as on a Mac, with the ps, lsof and osascript of this folder.
  const tools = process.env.CODEMUX_TEST_MACOS_TOOLS;
  if (tools) return new MacOS((file, args, env) => run(path.join(tools, file), args, env));
  if (process.platform === 'linux') return linux;
  return process.platform === 'win32' ? new Windows(run) : new MacOS(run);
}

export const platform = choose();
