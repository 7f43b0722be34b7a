// Reads and writes an agent's settings file. The file is the user's, so symbolic links, its mode and read-only status
// are all respected.
import { accessSync, constants, lstatSync, readlinkSync, realpathSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { CodemuxError, codeOf, messageOf } from '../../../../protocol/errors';
import { writeAtomically } from '../../../system/files';
import { readUtf8 } from '../../../system/utf8';
import { ConfigError } from './edits/edit';

export interface ConfigFile {
  /** The file's path after following symbolic links. It may not exist yet. */
  target: string;
  /** Null when there is no file. */
  text: string | null;
  mode: number;
}

/** Like realpath, but also for what does not exist yet, such as the far end of a dangling link. */
function followLinks(file: string): string {
  try {
    return realpathSync(file);
  } catch (error) {
    if (codeOf(error) !== 'ENOENT' || path.dirname(file) === file) throw error;
  }
  const folder = followLinks(path.dirname(file));
  const entry = path.join(folder, path.basename(file));
  const isLink = lstatSync(entry, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? followLinks(path.resolve(folder, readlinkSync(entry))) : entry;
}

export function readConfig(file: string): ConfigFile {
  const target = followLinks(file);
  const stats = statSync(target, { throwIfNoEntry: false });
  if (!stats) return { target, text: null, mode: 0o600 };
  if (!stats.isFile()) throw new CodemuxError('storage', `${file} is not a regular file; move it away`);
  return { target, text: readUtf8(target), mode: stats.mode & 0o777 };
}

/**
 * Whether the file must not be written. The permission bits are checked too, because a rename would replace even a
 * read-only file, and root may write to anything.
 */
export function isReadOnly({ target, text, mode }: ConfigFile): boolean {
  if (text === null) return false;
  try {
    accessSync(target, constants.W_OK);
    return (mode & 0o200) === 0;
  } catch {
    return true;
  }
}

export const readOnlyProblem = (file: string): string =>
  `${file} is read-only; make it writable, or edit it yourself (\`codemux hooks print\` shows the entries)`;

/**
 * A null `text` removes the file. Returns false, and changes nothing, if another program has written it since it was
 * read.
 */
export function replaceConfig(config: ConfigFile, text: string | null): boolean {
  if (readConfig(config.target).text !== config.text) return false;
  if (text === null) rmSync(config.target, { force: true });
  else writeAtomically(config.target, text, config.mode);
  return true;
}

/** Runs `work` on a file, and turns whatever goes wrong into a sentence that names the file. */
export function withFileErrors<Result>(file: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (error instanceof CodemuxError) throw error;
    if (error instanceof ConfigError) {
      throw new CodemuxError('storage', `${file}, line ${error.line}: ${error.message}; mend it and try again`);
    }
    throw new CodemuxError('storage', `cannot use ${file}: ${messageOf(error)}`);
  }
}
