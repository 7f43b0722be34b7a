// Keeps the notifier scripts in the Codemux home up to date, without ever discarding a user's edit.
import path from 'node:path';
import askScript from '../../../hooks/ask.sh?raw';
import powerShellScript from '../../../hooks/notify.ps1?raw';
import shellScript from '../../../hooks/notify.sh?raw';
import { messageOf } from '../../../protocol/errors';
import { readIfPresent, writeAtomically } from '../../system/files';
import { ensurePrivateFolder, type HomePaths } from '../../system/home';
import { readUtf8 } from '../../system/utf8';
import { HOOK_VARIABLES } from '../names';
import { backUp } from '../shared/install/backups';
import { withFileErrors } from '../shared/install/config-file';
import { type OwnedState, ownedState, PROTECTIONS, stamped } from '../shared/install/edits/owned-file';
import type { InstallNotice } from '../shared/install/types';

/** Fills in the script's list of variables. `sigil` is how its language reads one from the environment. */
const withVariables = (script: string, sigil: string) =>
  script.replace('@VARIABLES@', () => HOOK_VARIABLES.map((name) => `${name}=${sigil}${name}`).join(' '));

export const POWERSHELL_NOTIFIER = withVariables(powerShellScript, '$env:');

const SCRIPTS = {
  'notify.sh': withVariables(shellScript, '$'),
  ...(process.platform === 'win32' ? { 'notify.ps1': POWERSHELL_NOTIFIER } : { 'ask.sh': askScript }),
};

const inspect = (paths: HomePaths) =>
  Object.entries(SCRIPTS).map(([name, script]) => {
    const file = path.join(paths.hooks, name);
    const [found, current] = [readIfPresent(file) ?? '', stamped(file, script)];
    return { file, current, state: ownedState(found, current) };
  });

export const notifierStatus = (paths: HomePaths): { file: string; state: OwnedState }[] =>
  inspect(paths).map(({ file, state }) => ({ file, state }));

const REMEDY_IN_WINDOW = "to get Codemux's own, delete it and start Codemux again";

/** Never throws. A routine write produces no notice. `remedy` says how the caller's user can replace an edited script. */
export function writeNotifier(
  paths: HomePaths,
  { force = false, dryRun = false, remedy = REMEDY_IN_WINDOW } = {},
): InstallNotice[] {
  const notices: InstallNotice[] = [];
  try {
    for (const { file, current, state } of inspect(paths)) {
      if (state === 'current') continue;
      const cause = PROTECTIONS[state];
      if (cause && !force) {
        notices.push({ level: 'error', text: `${file} ${cause}, so it was left as it is; ${remedy}.` });
      } else if (dryRun) {
        notices.push({ level: 'info', text: `Would write ${file}.` });
      } else {
        ensurePrivateFolder(paths.hooks);
        // Backups are UTF-8 text, so a file in another encoding is refused instead of being garbled.
        const backup =
          cause &&
          backUp(
            paths,
            file,
            withFileErrors(file, () => readUtf8(file)),
          );
        writeAtomically(file, current, 0o700);
        if (backup) notices.push({ level: 'info', text: `Replaced ${file} (backup: ${backup}).` });
      }
    }
  } catch (error) {
    notices.push({ level: 'error', text: `Could not write the notifier in ${paths.hooks}: ${messageOf(error)}.` });
  }
  return notices;
}
