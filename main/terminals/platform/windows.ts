import type { EventEmitter } from 'node:events';
import type { IPty } from 'node-pty';
import type { TerminalPlatform } from './types';
import { windowsCommand } from './windows-command';
import { copyKeeper } from './windows-keeper-copy';

/** node-pty starts the process once a worker has connected, and sets `pid` just before this event of its own. */
const spawned = (pty: IPty) =>
  new Promise<void>((resolve) => {
    (pty as IPty & Pick<EventEmitter, 'once'>).once('ready_datapipe', resolve);
    pty.onExit(() => resolve());
  });

/** `release` is as `os.release()` gives it, such as 10.0.22631. */
export const windows = (release: string): TerminalPlatform => ({
  windowsPty: { backend: 'conpty', buildNumber: Number(release.split('.')[2]) },
  command: windowsCommand,
  spawned,
  keeperProgram: copyKeeper,
});
