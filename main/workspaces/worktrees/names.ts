// The names of new branches and of their folders.
import { CodemuxError } from '../../../protocol/errors';
import { asTitle } from '../../../protocol/text';
import type { Git } from '../../git/git';
import { HEADS, type Refs } from './refs';

/** A file's name holds 255 bytes, and a character may take four. This leaves room for a number. */
const MAX_FOLDER_CHARS = 60;
/** Git writes `NAME.lock` for the last part of a branch's name. */
const MAX_PART_BYTES = 250;

export async function checkBranchName(git: Git, folder: string, branch: string): Promise<void> {
  const isValid =
    !/^(-|HEAD$|@$|refs\/)|\0/.test(branch) &&
    branch.split('/').every((part) => Buffer.byteLength(part) <= MAX_PART_BYTES) &&
    (await git.run(folder, ['check-ref-format', HEADS + branch]).catch(() => null)) !== null;
  if (!isValid) {
    throw new CodemuxError('refused', `"${asTitle(branch)}" is not a valid branch name; use one such as fix/login`);
  }
}

/** Git stores branches as paths, so `fix` and `fix/login` cannot both exist. */
const clash = (one: string, other: string) => `${one}/`.startsWith(`${other}/`) || `${other}/`.startsWith(`${one}/`);

/** A name that can be created here and pushed to every remote, also where file names ignore case. */
export function freeName(refs: Refs, wanted: string): string {
  const taken = refs.all.map(({ branch }) => branch.toLowerCase());
  const isBelowBranch = taken.some((other) => wanted.toLowerCase().startsWith(`${other}/`));
  const stem = isBelowBranch || refs.splitRemote(wanted) ? wanted.replaceAll('/', '-') : wanted;
  let name = stem;
  for (let serial = 2; taken.some((other) => clash(other, name.toLowerCase())); serial++) name = `${stem}-${serial}`;
  return name;
}

export function refuseClash(refs: Refs, branch: string): void {
  const other = refs.all.find((existing) => !existing.remote && clash(existing.branch, branch));
  if (!other) return;
  const remedy = `use another name, such as ${freeName(refs, branch)}`;
  throw new CodemuxError('refused', `git cannot have a branch ${branch} while ${other.name} exists; ${remedy}`);
}

/** It never starts with a dot, which marks the worktrees that were set aside. */
export function folderNameFor(branch: string): string {
  const name = branch.replace(/[^\p{L}\p{N}._-]+/gu, '-').replace(/^[.-]+/, '');
  return [...name].slice(0, MAX_FOLDER_CHARS).join('') || 'worktree';
}
