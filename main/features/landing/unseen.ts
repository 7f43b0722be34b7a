// Finds the files that a merge would bring into the base, and that the user has not looked at as they are now.
import type { Repository } from '../../git/repository';
import { comparablePatch, filesBetween } from '../../workspaces/worktrees/merge-state';
import { earlierTipsOf, tipsOf } from './branches';
import type { Position } from './position';
import type { Services } from './services';

const EARLIER_FORKS_TRIED = 5;

/** The commits of the base that the branch stood on before its merges and rebases, the latest first. */
async function earlierForks(repository: Repository, branch: string, fork: string): Promise<string[]> {
  const tips = await earlierTipsOf(repository, branch);
  const history = await repository.text('rev-list', '--boundary', 'HEAD', ...tips, `^${fork}`, '--');
  const forks = history.split('\n').flatMap((line) => (line.startsWith('-') ? line.slice(1) : []));
  return forks.filter((commit) => commit !== fork).slice(0, EARLIER_FORKS_TRIED);
}

export async function unseenFiles({ snapshots, turns }: Services, position: Position): Promise<string[]> {
  const { workspace, snapshot, base, own } = position;
  const repository = await snapshots.repository(workspace.path);
  if (!repository || !snapshot || !base || !own) return [];
  // With several commits, git finds the newest that the branch shares with any of them.
  const fork = await repository.text('merge-base', own.commit, ...tipsOf(base));
  const merged = await filesBetween(repository, fork, own.commit);
  const lastSeen = turns.lastSeen(workspace.id);
  if (!lastSeen) return merged;
  const { start, end } = await snapshots.pair(lastSeen, snapshot);
  const changed = new Set(await filesBetween(repository, start.tree, end.tree));
  let unseen = merged.filter((file) => changed.has(file));

  // An update changes the files that both sides have edited. If the branch's own edits are the same, they were seen.
  for (const earlier of unseen.length > 0 ? await earlierForks(repository, own.branch, fork) : []) {
    const updated = new Set(await filesBetween(repository, earlier, fork));
    const files = unseen.filter((file) => updated.has(file));
    if (files.length === 0) continue;
    const [then, now] = await Promise.all([
      comparablePatch(repository, earlier, start.tree, files),
      comparablePatch(repository, fork, end.tree, files),
    ]);
    if (then === now) unseen = unseen.filter((file) => !updated.has(file));
  }
  return unseen;
}
