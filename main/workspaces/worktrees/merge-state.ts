// Whether a worktree's commits have reached its base branch: by a merge, a fast-forward, a squash or a rebase.
import type { MergeState } from '../../../protocol/worktrees';
import type { Repository } from '../../git/repository';
import type { Origin } from '../worktree-origin';
import { type BranchRef, HEADS } from './refs';

/** Past this, the base's newer commits are not compared, and the branch may wrongly read as not merged. */
const MAX_PATCH_BYTES = 32 * 1024 * 1024;
const OWN_COMMITS_TRIED = 5;

/** Patches without context lines, whatever the user's settings say about diffs. */
const PATCH = [
  ...['--patch', '--unified=0', '--inter-hunk-context=0', '--full-index', '--no-renames'],
  ...['--no-ext-diff', '--no-textconv', '--no-color', '--submodule=short', '--ignore-submodules=none'],
];

/** Drops what changes when a patch is applied elsewhere: line numbers, and the ids of text files. */
const comparable = (patch: string) => patch.replace(/^@@.*$|^index .*$(?!\nBinary)/gm, '').trim();

/** The changes between two commits or trees, in a form that is equal wherever the same changes are made. */
export async function comparablePatch(repository: Repository, from: string, to: string, files: string[] = []) {
  const patch = await repository.bytes(['diff', ...PATCH, from, to, '--', ...files], { maxBytes: MAX_PATCH_BYTES });
  return comparable(patch.toString());
}

export const filesBetween = async (repository: Repository, from: string, to: string): Promise<string[]> =>
  (await repository.text('diff-tree', '-r', '-z', '--name-only', from, to)).split('\0').filter(Boolean);

/** One patch for each commit that changes one of `files`, the oldest first. */
async function patchesIn(repository: Repository, range: string, files: string[]): Promise<string[]> {
  const args = ['log', '--stdin', '--reverse', '--no-merges', '--no-show-signature', '--no-follow', '--format=%x00'];
  const input = Buffer.from([range, '--', ...files, ''].join('\n'));
  const log = await repository.bytes([...args, ...PATCH], { input, maxBytes: MAX_PATCH_BYTES });
  return log.toString().split('\0').map(comparable).filter(Boolean);
}

/** Whether `base` has the changes of `tip` in commits of its own. */
async function hasSameChanges(repository: Repository, tip: string, base: string): Promise<boolean> {
  const fork = await repository.text('merge-base', tip, base).catch(() => null);
  if (!fork) return false;
  const files = await filesBetween(repository, fork, tip);
  if (files.length === 0) {
    // The branch may have been squash-merged, and then have merged the base back in. But it may also have reverted its
    // own work, or have dropped it in a conflict. The commit before the merge tells these apart.
    const merge = await repository.text('rev-list', '--merges', '--first-parent', '-1', `${base}..${tip}`, '--');
    return merge !== '' && hasSameChanges(repository, `${merge}^`, base);
  }
  const differing = new Set(await filesBetween(repository, tip, base));
  if (!files.some((file) => differing.has(file))) return true;

  // The base has changed these files again since, so look for the commits that brought the changes.
  const landed = new Set(await patchesIn(repository, `${fork}..${base}`, files));
  if (landed.size === 0) return false;
  if (landed.has(await comparablePatch(repository, fork, tip))) return true;
  const own = await patchesIn(repository, `${base}..${tip}`, files);
  // Each of the base's patches may match only once, because the branch may make the same change twice.
  return own.length > 0 && own.every((patch) => landed.delete(patch));
}

async function addsNothing(repository: Repository, tip: string, base: string): Promise<boolean> {
  const fork = await repository.text('merge-base', tip, base);
  return fork === tip || (await filesBetween(repository, fork, tip)).length === 0;
}

/** For a branch whose commits are all in `base`: tells merged work from a branch that never had any. */
async function hadOwnCommits(repository: Repository, head: Head, base: string): Promise<boolean> {
  const { tip, branch, origin } = head;
  const format = ['--walk-reflogs', '--no-show-signature', '--format=%H %gs'];
  const log = await repository.text('log', ...format, branch ? HEADS + branch : 'HEAD', '--').catch(() => '');
  const entries = log.split('\n').flatMap((line) => {
    const [, commit, action] = line.match(/^(\w+) (.*)$/) ?? [];
    return commit && action ? { commit, action } : [];
  });
  const first = entries.at(-1);
  // A copy of a remote's branch starts with that branch's commits.
  const isNew = first?.action.match(/^branch: Created from (\S+)/)?.[1]?.endsWith(`/${branch}`) === false;
  const start = origin?.start ?? (isNew ? first?.commit : undefined);
  if (tip === start) return false;

  const isOwn = ({ commit, action }: (typeof entries)[number]) =>
    /^(commit|cherry-pick|revert|am)\b/.test(action) ||
    (/\(finish\): .* onto /.test(action) && !action.endsWith(commit));
  for (const { commit } of entries.filter(isOwn).slice(0, OWN_COMMITS_TRIED)) {
    if ((await repository.text('rev-list', '-1', `${tip}..${commit}`, '--')) === '') return true;
  }
  if (start && entries.length > 0) return false;
  // Without a reflog, a tip that is not in the base's first-parent history must have been merged.
  const line = await repository.text('rev-list', '--first-parent', '--parents', `${tip}..${base}`, '--');
  return line !== '' && line.split('\n').at(-1)?.split(' ')[1] !== tip;
}

interface Head {
  tip: string;
  branch: string | null;
  origin: Origin | null;
}

/** `bases` are the branches that it may have been merged into, the likeliest first. */
export async function mergeStateOf(repository: Repository, head: Head, bases: BranchRef[]): Promise<MergeState> {
  const { tip } = head;
  const compared: { base: BranchRef; commits: number }[] = [];
  for (const base of bases) {
    const count = await repository.text('rev-list', '--count', '--no-merges', `${base.commit}..${tip}`, '--');
    // A merge commit may hold work of its own.
    if (count === '0' && (await addsNothing(repository, tip, base.commit))) {
      const state = (await hadOwnCommits(repository, head, base.commit)) ? 'merged' : 'empty';
      return { state, base: base.name, commits: 0 };
    }
    compared.push({ base, commits: Math.max(1, Number(count)) });
  }
  const [nearest] = compared.toSorted((a, b) => a.commits - b.commits);
  if (!nearest) return { state: 'unknown', base: null, commits: 0 };
  if (tip === head.origin?.start) return { state: 'empty', base: nearest.base.name, commits: 0 };
  for (const { base } of compared) {
    if (await hasSameChanges(repository, tip, base.commit)) return { state: 'merged', base: base.name, commits: 0 };
  }
  return { state: 'unmerged', base: nearest.base.name, commits: nearest.commits };
}
