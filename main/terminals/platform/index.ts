import { release } from 'node:os';
import type { SpawnCommand } from './types';
import { unix } from './unix';
import { windows } from './windows';

export const platform = process.platform === 'win32' ? windows(release()) : unix;

/** What Node's `spawn` needs to run this command. With verbatim arguments it does not quote the program either. */
export const spawnOptionsOf = ({ file, verbatim }: SpawnCommand) =>
  verbatim ? { windowsVerbatimArguments: true, argv0: `"${file}"` } : {};
