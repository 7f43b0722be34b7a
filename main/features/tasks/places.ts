// Creates the working folder for each of a task's agents. If one cannot be created, all are rolled back.
import { branchNameFor } from '../../../protocol/branch-name';
import { codeOf } from '../../../protocol/errors';
import type { Params } from '../../../protocol/methods';
import type { Git } from '../../git/git';
import type { NewWorktree, Worktrees } from '../../workspaces/worktrees';
import type { TaskPlan } from './plan';

export type Place = Pick<NewWorktree, 'place' | 'keep' | 'rollBack'> & { branch: string | null };

type Wanted = Pick<Params<'task.start'>, 'base' | 'branch'>;

export async function rollBackAll(places: Place[]): Promise<void> {
  for (const place of places) await place.rollBack();
}

async function folderItself(git: Git, { folder, project, repository }: TaskPlan): Promise<Place> {
  const branch = repository ? await git.run(folder, ['branch', '--show-current']).catch(() => '') : '';
  return {
    place: { project, path: folder, repository, worktree_of: null },
    branch: branch || null,
    keep() {},
    async rollBack() {},
  };
}

/** Where the task's new branches start. Null if the task names a branch that the repository is known to have. */
async function baseOf(worktrees: Worktrees, { folder, agents }: TaskPlan, { base, branch }: Wanted) {
  if (branch && agents.length === 1) {
    const { branches } = await worktrees.branches(folder);
    if (branches.some(({ name, remote }) => name === branch || name === `${remote}/${branch}`)) return null;
  } else if (branch && !base) {
    // One branch cannot be checked out twice, so several attempts at an existing branch each start from it.
    try {
      return await worktrees.resolveBase(folder, branch);
    } catch (error) {
      if (codeOf(error) !== 'not_found') throw error;
    }
  }
  return worktrees.resolveBase(folder, base);
}

/** Gives one place for each agent of the plan, in its order. The caller must keep them, or roll them back. */
export async function makePlaces(
  { git, worktrees }: { git: Git; worktrees: Worktrees },
  plan: TaskPlan,
  wanted: Wanted,
  onStep: (step: string) => void,
): Promise<{ places: Place[]; warnings: string[] }> {
  if (plan.inPlace) return { places: [await folderItself(git, plan)], warnings: [] };
  onStep(`Fetching ${wanted.base ?? 'the base'}`);
  const base = await baseOf(worktrees, plan, wanted);
  const warnings = base?.warning ? [base.warning] : [];
  const name = wanted.branch ?? branchNameFor(plan.prompt);
  const isAlone = plan.agents.length === 1;
  const places: Place[] = [];
  try {
    for (const { choice } of plan.agents) {
      const branch = isAlone ? name : `${name}-${choice.agent}`;
      onStep(`Checking out ${branch}`);
      const unique = !(isAlone && wanted.branch);
      const made = await worktrees.create({ folder: plan.folder, branch, base: base?.ref, unique });
      places.push(made);
      // The name may also be that of a remote's branch that had not been fetched.
      const unusedBase = made.isNewBranch ? undefined : (wanted.base ?? base?.ref);
      if (unusedBase)
        warnings.push(`${branch} exists already, so the task goes on from its commits, not from ${unusedBase}.`);
      warnings.push(...made.notes);
    }
  } catch (error) {
    await rollBackAll(places);
    throw error;
  }
  return { places, warnings: [...new Set(warnings)] };
}
