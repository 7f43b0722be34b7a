// Decides the commit at which a worktree starts: the base of a new branch, or a branch that only a remote has.
import { CodemuxError } from '../../../protocol/errors';
import { asTitle } from '../../../protocol/text';
import { checkBranchName } from './names';
import type { Project } from './project';
import type { BranchRef, Refs } from './refs';
import { updateFromRemote } from './remotes';

export interface Base {
  /** As the user would type it, such as `origin/main`. */
  ref: string;
  /** Says that the remote could not be fetched, and what is used instead. */
  warning: string | null;
}

function fetchWarning(remote: string, failure: string, used: string, isRemote: boolean): string {
  const instead = isRemote ? `${used} as it was last fetched` : `your local ${used}`;
  return `Could not fetch from ${remote}: ${failure.replace(/\.$/, '')}. Starting from ${instead}.`;
}

/** Fetches the project's default branch, if it has a remote. Returns null, or what went wrong. */
export async function fetchDefaultBranch(project: Project): Promise<{ remote: string; cause: string } | null> {
  const refs = await project.refs();
  const [remote] = refs.remotes;
  if (!remote) return null;
  let answer = await updateFromRemote(project, remote, null);
  // A remote whose HEAD names a branch that it does not have may still have one of the usual ones.
  const usual = refs.defaultBranch()?.branch;
  if (!answer.branch && !answer.failure && usual) answer = await updateFromRemote(project, remote, usual);
  if (answer.branch) project.shared.reportedDefault = answer.branch;
  const cause = answer.failure ?? (answer.branch ? null : 'it has no default branch');
  return cause ? { remote, cause } : null;
}

export async function defaultBase(project: Project): Promise<Base> {
  const failure = await fetchDefaultBranch(project);
  const chosen = (await project.refs()).defaultBranch(project.shared.reportedDefault);
  const ref = chosen?.name ?? (await project.headCommit());
  return { ref, warning: failure && fetchWarning(failure.remote, failure.cause, ref, !!chosen?.remote) };
}

/** A remote's branch is fetched first. A local branch, a tag or a commit is used as it is. */
export async function namedBase(project: Project, base: string): Promise<Base> {
  const refs = await project.refs();
  if (refs.find(null, base) || (!refs.splitRemote(base) && (await project.commitOf(base)))) {
    return { ref: base, warning: null };
  }
  const isBranchName = await checkBranchName(project.git, project.folder, refs.splitRemote(base)?.branch ?? base).then(
    () => true,
    () => false,
  );
  const { found, warning } = isBranchName ? await remoteBranch(project, refs, base) : { found: null, warning: null };
  if (found || (await project.commitOf(base))) return { ref: found?.name ?? base, warning };
  if (refs.all.length === 0) await project.headCommit();
  const missing = `there is no branch, tag or commit "${asTitle(base)}" to start from; check its name`;
  throw new CodemuxError('not_found', warning ? `${missing}. ${warning}` : missing);
}

/** Looks for `fix` on every remote, or for `origin/fix` on that one, and fetches it. */
export async function remoteBranch(
  project: Project,
  refs: Refs,
  name: string,
): Promise<{ found: BranchRef | null; warning: string | null }> {
  const named = refs.splitRemote(name);
  const branch = named?.branch ?? name;
  const remotes = named ? [named.remote] : refs.remotes;
  if (remotes.length === 0) return { found: null, warning: null };
  const answers = await Promise.all(
    remotes.map(async (remote) => ({ remote, ...(await updateFromRemote(project, remote, branch)) })),
  );
  const fetched = await project.refs();
  const having = answers.filter((answer) => answer.branch || (answer.failure && fetched.find(answer.remote, branch)));
  const commits = new Set(having.map(({ remote }) => fetched.find(remote, branch)?.commit));
  if (commits.size > 1 && having[0]?.remote !== remotes[0]) {
    const names = having.map(({ remote }) => `${remote}/${branch}`).join(' or ');
    throw new CodemuxError('ambiguous', `several remotes have a branch ${branch}; name one of them: ${names}`);
  }
  // A branch that was deleted on its remote is still in the list that the user chose it from.
  const chosen = having[0] ?? answers.find(({ remote }) => fetched.find(remote, branch));
  if (!chosen) {
    const failed = answers.find(({ failure }) => failure);
    const warning = failed && `Could not ask ${failed.remote} whether it has ${branch}: ${failed.failure}.`;
    return { found: null, warning: warning ?? null };
  }
  const { remote } = chosen;
  const found = fetched.find(remote, branch);
  const failure = chosen.failure ?? (chosen.branch ? null : `it no longer has ${branch}`);
  if (found) return { found, warning: failure && fetchWarning(remote, failure, found.name, true) };
  const remedy = `run git fetch ${remote}, and try again`;
  throw new CodemuxError('unavailable', `${remote} has ${branch}, but it could not be fetched: ${failure}; ${remedy}`);
}
