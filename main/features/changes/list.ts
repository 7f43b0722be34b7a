import type { Changes, Scope } from '../../../protocol/changes';
import { filesSince } from '../../git/changed-files';
import type { Repository } from '../../git/repository';
import { baseBranchOf } from '../../workspaces/base-branch';

/** Without a `wanted` scope, lists the uncommitted changes, or the branch's changes when everything is committed. */
export async function listChanges(repository: Repository, wanted?: Scope): Promise<Changes> {
  const [head, branch] = await Promise.all([repository.head(), baseBranchOf(repository)]);
  const since = async (scope: Scope, base: string) => ({
    root: repository.root,
    scope,
    base_branch: branch?.name ?? null,
    ...(await filesSince(repository, base)),
    unaccepted_programs: repository.programs.unaccepted,
    filter_failure: repository.filterFailure,
  });
  if (wanted === 'branch' && branch) return since('branch', branch.fork);
  const uncommitted = await since('uncommitted', head);
  const isAllCommitted = !wanted && uncommitted.files.length === 0 && branch && branch.fork !== head;
  return isAllCommitted ? since('branch', branch.fork) : uncommitted;
}
