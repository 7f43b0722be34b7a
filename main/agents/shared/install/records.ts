// The installer's records. Each fact has its own file, so two installs can run at once without a lock.
import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { parseJson } from '../../../../protocol/json';
import { readIfPresent, setAside, writeAtomically } from '../../../system/files';
import { ensurePrivateFolder, type HomePaths } from '../../../system/home';
import { refuseNewer } from '../../../system/store';
import { fingerprint } from './backups';

const RECORD_VERSION = 1;

/** The state of a settings file before Codemux's entries were added. */
const originSchema = z.object({
  /** Null when there was no file. */
  backup: z.string().nullable(),
  /** A hash of the file without Codemux's entries. It stays the same until the user changes something else. */
  remainder: z.string(),
  /** Only in older records, from before each created folder had a record of its own. */
  had_folder: z.boolean().optional(),
});
export type Origin = z.infer<typeof originSchema>;

const originFile = (paths: HomePaths, target: string) =>
  path.join(paths.hooks, 'installed', `${fingerprint(target)}.json`);

export function writeRecord(file: string, fields: object): void {
  ensurePrivateFolder(path.dirname(file));
  writeAtomically(file, `${JSON.stringify({ version: RECORD_VERSION, ...fields }, null, 2)}\n`);
}

function parseOrNull(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return null;
  }
}

/** Sets a damaged record aside, and refuses a newer one. */
export function readOrigin(paths: HomePaths, target: string): Origin | null {
  const file = originFile(paths, target);
  const text = readIfPresent(file);
  if (text === null) return null;
  const record = parseOrNull(text);
  refuseNewer(file, record, RECORD_VERSION);
  const origin = originSchema.safeParse(record).data;
  if (!origin) setAside(file);
  return origin ?? null;
}

export const saveOrigin = (paths: HomePaths, target: string, origin: Origin): void =>
  writeRecord(originFile(paths, target), { file: target, ...origin });

export const forgetOrigin = (paths: HomePaths, target: string): void =>
  rmSync(originFile(paths, target), { force: true });

/** A boolean stored as the existence of a file, so that damage to the file's content cannot change it. */
function flag(fileOf: (key: string) => string) {
  const at = (paths: HomePaths, key: string) => path.join(paths.hooks, fileOf(key));
  return {
    folder: (paths: HomePaths): string => path.dirname(at(paths, 'any')),
    has: (paths: HomePaths, key: string): boolean => existsSync(at(paths, key)),
    set(paths: HomePaths, key: string, value: boolean): void {
      if (!value) rmSync(at(paths, key), { force: true });
      else if (!existsSync(at(paths, key))) writeRecord(at(paths, key), {});
    },
  };
}

/** The agents that the user uninstalled, and that start-up leaves alone. */
export const optedOut = flag((agent) => `uninstalled/${agent}.json`);

/** The agents that also report from outside Codemux's panes. The notifier looks for these files. */
export const reportsEverywhere = flag((agent) => `everywhere/${agent}`);

/** The agents for which the user has turned answering on, and those for which the user has turned it off. */
export const answersChosen = flag((agent) => `ask/${agent}.json`);
export const answersDeclined = flag((agent) => `notify-only/${agent}.json`);

/** The folders that an install had to make. */
export const madeFolders = flag((folder) => `folders/${fingerprint(folder)}.json`);
