import type { MergeState } from './worktrees';

export function mergeLabel({ state, base, commits }: MergeState): string {
  if (state === 'merged') return `Merged into ${base}`;
  if (state === 'unmerged') return `${commits} ${commits === 1 ? 'commit' : 'commits'} not in ${base}`;
  return state === 'empty' ? 'No commits of its own' : 'Not known to be merged';
}

export const worktreeCount = (count: number): string => `${count} ${count === 1 ? 'worktree' : 'worktrees'}`;
