// The scripts that agents' own launchers run in place of their programs. Unlike a folder on the PATH, a shell's
// start-up files do not override them.
import path from 'node:path';
import { DEFINITIONS } from '../../agents/definitions';
import { writeAtomically } from '../../system/files';
import { ensurePrivateFolder } from '../../system/home';

type Variables = Record<string, string>;

const PREFIX = 'codemux-wrapper-';

/** Also true for a wrapper of another Codemux, from whose pane this one was started. */
export const isWrapper = (value: string): boolean => path.basename(value).startsWith(PREFIX);
const isUsersOwn = (program: string | undefined) => !!program && !isWrapper(program);

/** Writes the scripts into `folder`, and gives the variables that name them. A variable of the user's is left alone. */
export function writeWrappers(folder: string, env: Variables): Variables {
  // Windows cannot start a script as a program.
  if (process.platform === 'win32') return {};
  const written: Variables = {};
  for (const [kind, { variables }] of DEFINITIONS) {
    if (!variables?.wrapper || isUsersOwn(env[variables.wrapper.variable])) continue;
    const file = path.join(folder, PREFIX + kind);
    ensurePrivateFolder(folder);
    writeAtomically(file, variables.wrapper.script, 0o700, { durable: false });
    written[variables.wrapper.variable] = file;
  }
  return written;
}
