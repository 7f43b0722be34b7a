// Keeps the notifier scripts in the Codemux home up to date, without ever discarding a user's edit.
import path from 'node:path';
import powerShellScript from '../../hooks/notify.ps1?raw';
import shellScript from '../../hooks/notify.sh?raw';
import { messageOf } from '../../protocol/errors';
import { readIfPresent, writeAtomically } from '../system/files';
import { ensurePrivateFolder, type HomePaths } from '../system/home';
import { backUp, fingerprint } from './backups';
import type { Notice } from './types';

const SCRIPT_FORMAT = 1;
const STAMP = /# codemux format (\d+), checksum (\w+)\n$/;
const SCRIPTS = {
  'notify.sh': shellScript,
  ...(process.platform === 'win32' && { 'notify.ps1': powerShellScript }),
};

export type ScriptState = 'current' | 'missing' | 'outdated' | 'edited' | 'newer';

/** A script's last line vouches for the rest, so any version of Codemux can tell whether it was edited. */
export const stamped = (script: string): string =>
  `${script}# codemux format ${SCRIPT_FORMAT}, checksum ${fingerprint(script)}\n`;

function stateOf(found: string | null, script: string): ScriptState {
  if (found === null) return 'missing';
  if (found === stamped(script)) return 'current';
  const stamp = STAMP.exec(found);
  if (!stamp || stamp[2] !== fingerprint(found.slice(0, stamp.index))) return 'edited';
  return Number(stamp[1]) > SCRIPT_FORMAT ? 'newer' : 'outdated';
}

const inspect = (paths: HomePaths) =>
  Object.entries(SCRIPTS).map(([name, script]) => {
    const file = path.join(paths.hooks, name);
    const found = readIfPresent(file);
    return { file, script, found, state: stateOf(found, script) };
  });

export const notifierStatus = (paths: HomePaths): { file: string; state: ScriptState }[] =>
  inspect(paths).map(({ file, state }) => ({ file, state }));

/** Never throws. Routine writes pass without a notice. */
export function writeNotifier(paths: HomePaths, { force = false, dryRun = false } = {}): Notice[] {
  const notices: Notice[] = [];
  try {
    for (const { file, script, found, state } of inspect(paths)) {
      if (state === 'current') continue;
      const isProtected = state === 'edited' || state === 'newer';
      if (isProtected && !force) {
        const cause = state === 'edited' ? 'was edited' : 'is from a newer Codemux';
        const text = `${file} ${cause}, so it was left as it is; \`codemux hooks install --force\` replaces it.`;
        notices.push({ level: 'error', text });
      } else if (dryRun) {
        notices.push({ level: 'info', text: `Would write ${file}.` });
      } else {
        ensurePrivateFolder(paths.hooks);
        const backup = isProtected && backUp(paths, file, found ?? '');
        writeAtomically(file, stamped(script), 0o700);
        if (backup) notices.push({ level: 'info', text: `Replaced ${file} (backup: ${backup}).` });
      }
    }
  } catch (error) {
    notices.push({ level: 'error', text: `Could not write the notifier in ${paths.hooks}: ${messageOf(error)}.` });
  }
  return notices;
}
