// A repository's branches, for choosing where a task starts.
import { resolveFolder } from '../../workspaces/folders';
import type { Worktrees } from '../../workspaces/worktrees';
import type { Feature } from '../feature';

interface Dependencies {
  worktrees: Worktrees;
}

export function start({ worktrees }: Dependencies): Feature {
  return { handlers: { 'repository.branches': ({ path }) => worktrees.branches(resolveFolder(path)) } };
}
