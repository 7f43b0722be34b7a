// Merges the base, or the commits that others pushed to the branch, into the branch. It merges and does not rebase, so
// no push ever has to be forced, and an abort restores exactly what was there.
import { CodemuxError, messageOf } from '../../../../protocol/errors';
import { operationIn } from '../../../git/operation';
import type { BranchRef } from '../../../workspaces/worktrees/refs';
import { commandFailure, StepFailure } from '../failures';
import { conflictedFiles, filesInTheWay, stagedFiles } from '../files';
import { undoPartialCheckout } from '../partial-checkout';
import { fetchBranch } from '../remote';
import { type Attempt, planned, type Situation, type StepDefinition } from '../step';
import { updateSubmodules } from '../submodules';
import { listed } from '../wording';

const NOT_UPDATED = 'the branch was not updated';
/** These override the user's settings, which could refuse a merge commit or leave the merge unfinished. */
const MERGE = [
  'merge',
  '--ff',
  '--commit',
  '--no-squash',
  '--no-edit',
  '--no-autostash',
  '--no-stat',
  '--no-rerere-autoupdate',
];

function sourceOf({ pushed, base, route }: Situation): BranchRef {
  const theirs = route === 'remote' && pushed?.extra === 'foreign' ? pushed.copy : undefined;
  return planned(theirs ?? base?.newer[route] ?? base?.remote ?? base?.local);
}

/** Returns notes for the user. */
async function mergeFrom(attempt: Attempt, source: BranchRef): Promise<string[]> {
  const { services, repository, isScripted, run } = attempt;
  const own = planned(attempt.own);
  const fork = await repository.text('merge-base', own.commit, source.ref).catch(() => {
    throw new CodemuxError('refused', `${own.branch} shares no history with ${source.name}; merge them in a terminal`);
  });
  const inTheWay = await filesInTheWay(repository, fork, source.ref);
  if (inTheWay.length > 0) {
    const cause = `${source.name} would overwrite files that git does not track here (${listed(inTheWay)})`;
    throw new CodemuxError('refused', `${NOT_UPDATED}: ${cause}; move them away first`);
  }
  const outcome = await run(repository.root, [
    ...MERGE,
    `--message=Merge ${source.name} into ${own.branch}`,
    source.ref,
  ]);
  const followSubmodules = async () =>
    updateSubmodules(run, repository.root, await stagedFiles(repository, own.commit));
  if (outcome.succeeded || (await repository.head()) !== own.commit) return followSubmodules();

  const conflicts = await conflictedFiles(repository);
  const isUnderWay = (await operationIn(repository)) !== null;
  const staysOpen = isUnderWay && !isScripted && !outcome.stopped && (conflicts.length > 0 || outcome.hook);
  if (staysOpen) await followSubmodules();
  // Git records the merge only after its first hook, so an interrupted one may have changed the files without a trace.
  if (!staysOpen && (isUnderWay || outcome.hook)) await services.git.run(repository.root, ['reset', '--merge']);
  if (!isUnderWay && !outcome.hook) await undoPartialCheckout(attempt, repository.root, fork, source.ref);
  if (conflicts.length === 0) throw commandFailure(staysOpen ? 'the merge is not committed yet' : NOT_UPDATED, outcome);
  const cause = `this branch conflicts with ${source.name} in ${listed(conflicts)}`;
  if (staysOpen)
    throw new StepFailure(outcome, `${cause}; send the conflicts to the agent, resolve them, or abort the merge`);
  throw new StepFailure(outcome, `${NOT_UPDATED}: ${cause}; update it in the window, where the agent can resolve them`);
}

export const update: StepDefinition = {
  activity: 'Updating',

  preview: (situation) => ({ label: `Update from ${sourceOf(situation).name}` }),

  async take(attempt) {
    const { services, workspace, repository, snapshot, base, route } = attempt;
    const source = sourceOf(attempt);
    const notes: string[] = [];
    if (route === 'remote' && source.remote) {
      await fetchBranch(attempt, source.remote, source.branch).catch((error) => {
        if (attempt.signal.aborted) throw error;
        notes.push(`Used ${source.name} as it was last fetched, since ${messageOf(error)}.`);
      });
    }
    notes.push(...(await mergeFrom(attempt, source)));
    if ((await repository.head()) === attempt.own?.commit) {
      // GitHub goes on reporting a conflict for a moment after the push that resolved it.
      await services.pullRequests.refresh(workspace.id);
      return { done: `The branch already has all of ${source.name}`, notes };
    }

    // What came from the base is not the agent's work, so "Since I last looked" should not show it.
    if (source.branch === base?.branch && services.turns.lastSeen(workspace.id)?.tree === snapshot?.tree) {
      const now = await services.snapshots.take(repository.root);
      const isOnlyTheMerge = now?.tree === (await repository.text('rev-parse', 'HEAD^{tree}'));
      if (now && isOnlyTheMerge) await services.turns.markSeen(workspace.id, now.tree);
    }
    return { done: `Updated from ${source.name}`, notes };
  },
};
