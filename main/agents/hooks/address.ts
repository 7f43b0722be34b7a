// The two files through which the notifier finds the running app.
import { rmSync } from 'node:fs';
import path from 'node:path';
import { readIfPresent, writeAtomically } from '../../system/files';
import { ensurePrivateFolder, type HomePaths } from '../../system/home';
import { READS_ARE_LIVE, refOf } from '../../system/processes';

const SECRET_FORMAT = 1;

/** Returns a function that removes the two files again. */
export function publishAddress(paths: HomePaths, port: number, secret: string): () => void {
  const portFile = path.join(paths.hooks, 'active-port');
  const secretFile = path.join(paths.hooks, 'secret');
  // The pid and start time let the notifier detect files left by a killed app, whose port another program may now use.
  // The notifier can read a start time only from /proc.
  const started = (READS_ARE_LIVE && refOf(process.pid)?.started) || '';
  const line = `${SECRET_FORMAT} ${secret} ${process.pid} ${started}\n`;

  ensurePrivateFolder(paths.hooks);
  // The notifier reads the files in the opposite order, so it never pairs a running app with a dead app's port.
  writeAtomically(portFile, String(port));
  writeAtomically(secretFile, line);

  return () => {
    const takenOver = readIfPresent(secretFile) !== line;
    if (takenOver) return;
    rmSync(secretFile, { force: true });
    rmSync(portFile, { force: true });
  };
}
