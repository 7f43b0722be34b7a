// Where a worktree came from. The file is in the worktree's git folder, so it lasts exactly as long as the worktree.
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { writeAtomically } from '../system/files';

const FILE = 'codemux-origin.json';

const originSchema = z.object({
  version: z.literal(1),
  /** The main checkout. */
  root: z.string(),
  created_at: z.number(),
  /** The full name of the branch that the worktree's new branch started from. */
  base: z.string().nullable(),
  /** The commit at which Codemux started a new branch. Null for a branch that existed, here or on a remote. */
  start: z.string().nullable(),
});
export type Origin = Omit<z.infer<typeof originSchema>, 'version'>;

/** To be called last, when the worktree has all its files. */
export function writeOrigin(gitFolder: string, origin: Origin): void {
  writeAtomically(path.join(gitFolder, FILE), JSON.stringify({ version: 1, ...origin }), 0o644, { durable: false });
}

/** Null for a worktree of release 0.1.0, and for a file that cannot be read. Callers then ask git's reflog. */
export function readOrigin(gitFolder: string): Origin | null {
  try {
    return originSchema.parse(JSON.parse(readFileSync(path.join(gitFolder, FILE), 'utf8')));
  } catch {
    return null;
  }
}

/** When the worktree's creation finished, as a file modification time. A file that is no newer has not been edited. */
export function completedAt(gitFolder: string): number {
  return statSync(path.join(gitFolder, FILE), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}
