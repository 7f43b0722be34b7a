// The scripts that agents' own launchers run in place of their programs. Unlike a folder on the PATH, a shell's
// start-up files do not override them.
import { homedir } from 'node:os';
import path from 'node:path';
import { DEFINITIONS } from '../../agents/definitions';
import { readIfPresent, writeAtomically } from '../../system/files';
import { ensurePrivateFolder } from '../../system/home';
import { findExecutable } from '../../terminals/executables';

type Variables = Record<string, string>;

const PREFIX = 'codemux-wrapper-';

/** Also true for a wrapper of another Codemux, from whose pane this one was started. */
export const isWrapper = (value: string): boolean => path.basename(value).startsWith(PREFIX);
const isUsersOwn = (program: string | undefined) => !!program && !isWrapper(program);

/** Writes the scripts of the installed agents, and gives the variables that name them. A variable of the user's is left alone. */
export function writeWrappers(env: Variables): Variables {
  // Windows cannot start a script as a program.
  if (process.platform === 'win32') return {};
  // Not in Codemux's home: a tmux server keeps the variable after that is deleted, and the agent must still start.
  const folder = path.join(homedir(), '.local/share/codemux');
  const written: Variables = {};
  for (const [kind, { variables: { wrapper } = {} }] of DEFINITIONS) {
    if (!wrapper || isUsersOwn(env[wrapper.variable]) || !findExecutable(kind, env)) continue;
    const file = path.join(folder, PREFIX + kind);
    try {
      ensurePrivateFolder(folder);
      if (readIfPresent(file) !== wrapper.script) writeAtomically(file, wrapper.script, 0o700);
      written[wrapper.variable] = file;
    } catch {
      // On a full disk, the pane must still open.
    }
  }
  return written;
}
