// Carries out one edit, or undoes it, on a file that other programs may be writing too.
import { rmSync } from 'node:fs';
import path from 'node:path';
import { CodemuxError } from '../../../protocol/errors';
import { readIfPresent } from '../../system/files';
import type { HomePaths } from '../../system/home';
import { backUp, fingerprint } from '../shared/install/backups';
import {
  type ConfigFile,
  isReadOnly,
  readConfig,
  readOnlyProblem,
  replaceConfig,
  withFileErrors,
} from '../shared/install/config-file';
import type { Edit } from '../shared/install/edits/edit';
import { makeFolder, removeMadeFolders } from '../shared/install/folders';
import { forgetOrigin, madeFolders, type Origin, readOrigin, saveOrigin } from '../shared/install/records';

/**
 * An edit is retried when another program writes the file between the read and the write. That rarely happens twice.
 */
const MAX_ATTEMPTS = 5;

export interface FileChange {
  file: string;
  backup: string | null;
}

export interface ChangeOptions {
  dryRun?: boolean;
  force?: boolean;
}

interface Direction {
  /** The new text, or null for no file. */
  target(edit: Edit, config: ConfigFile): string | null;
  /** False when another program has changed the file since it was read. */
  write(paths: HomePaths, edit: Edit, config: ConfigFile, text: string | null, backup: string | null): boolean;
}

const originKey = ({ part }: Edit, { target }: ConfigFile) => (part ? `${target}#${part}` : target);
const remainderOf = (edit: Edit, text: string | null) => fingerprint(edit.remove(text ?? '') ?? '');

export const ADDING: Direction = {
  // An edit with nothing to add must not create an empty file.
  target: (edit, { text }) => edit.add(text ?? '') || text,

  write(paths, edit, config, text, backup) {
    const earlier = readOrigin(paths, originKey(edit, config));
    const remainder = remainderOf(edit, text);
    if (!edit.isIn(config.text ?? '')) {
      saveOrigin(paths, originKey(edit, config), { backup, remainder });
    } else if (earlier?.remainder === remainderOf(edit, config.text)) {
      // An update may fill an empty list of the user's that the first install left alone, which changes the remainder.
      saveOrigin(paths, originKey(edit, config), { ...earlier, remainder });
    }
    makeFolder(paths, path.dirname(config.target));
    return replaceConfig(config, text);
  },
};

/**
 * The text that a settings file should have after an uninstall. Merely removing Codemux's entries is not enough, since
 * the text does not show whether the file, or an empty `hooks` in it, existed before the install. So the original file
 * is restored, as long as the user has changed nothing else since.
 */
function restoredText(remainder: string | null, origin: Origin | null): string | null {
  if (origin?.remainder !== fingerprint(remainder ?? '')) return remainder;
  return origin.backup === null ? null : (readIfPresent(origin.backup) ?? remainder);
}

export const REMOVING: Direction = {
  target: (edit, { text }) => (text !== null && edit.isIn(text) ? edit.remove(text) : text),

  write(paths, edit, config, remainder) {
    const origin = readOrigin(paths, originKey(edit, config));
    if (!replaceConfig(config, restoredText(remainder, origin))) return false;
    const folder = path.dirname(config.target);
    if (edit.cache) rmSync(edit.cache, { recursive: true, force: true });
    if (origin?.had_folder === false) madeFolders.set(paths, folder, true);
    removeMadeFolders(paths, folder);
    forgetOrigin(paths, originKey(edit, config));
    return true;
  },
};

function requireChangeable({ file, protection }: Edit, config: ConfigFile, force = false): void {
  if (isReadOnly(config)) throw new CodemuxError('refused', readOnlyProblem(file));
  const cause = force ? null : protection?.(config.text ?? '');
  if (!cause) return;
  throw new CodemuxError('refused', `${file} ${cause}, so it was left as it is`, {
    cli: '--force overrides that, with a backup',
    window: 'Integrations can replace it, and keeps a backup',
  });
}

/** Applies or undoes one edit. Returns null when the file needs no change. */
function changeFile(paths: HomePaths, edit: Edit, direction: Direction, options: ChangeOptions): FileChange | null {
  const { file } = edit;
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const config = readConfig(file);
    const text = direction.target(edit, config);
    if (text === config.text) return null;
    requireChangeable(edit, config, options.force);
    if (options.dryRun) return { file, backup: null };
    const backup = config.text === null ? null : backUp(paths, file, config.text);
    if (direction.write(paths, edit, config, text, backup)) return { file, backup };
  }
  throw new CodemuxError('storage', `another program keeps writing ${file}; try again`);
}

/** Changes the files in order. A dry run comes first, so that if one file is refused, none is changed. */
export function changeFiles(paths: HomePaths, edits: Edit[], direction: Direction, options: ChangeOptions) {
  const run = (dryRun: boolean): FileChange[] =>
    edits.flatMap(
      (edit) => withFileErrors(edit.file, () => changeFile(paths, edit, direction, { ...options, dryRun })) ?? [],
    );
  const planned = run(true);
  return options.dryRun || planned.length === 0 ? planned : run(false);
}
