// The steps that talk to the remote: push, fetch, and opening and merging a pull request.
import { CodemuxError, messageOf } from '../../../../protocol/errors';
import { counted } from '../../../../protocol/text';
import { REMOTES } from '../../../workspaces/worktrees/refs';
import { countCommits } from '../branches';
import { pullRequestMessageOf } from '../message';
import { fetchBase, fetchBranch, pushBranch } from '../remote';
import { secretsBlocker, unpushedBaseWarning, unseenBlocker, warningsOf } from '../review';
import { planned, type Situation, type StepDefinition } from '../step';

async function pushWarnings(situation: Situation): Promise<string[]> {
  const { repository, pushed, own } = situation;
  const warnings = [...(await warningsOf(situation)), ...(await unpushedBaseWarning(situation))];
  if (pushed?.extra !== 'rewritten') return warnings;
  const count = await countCommits(repository, `${own?.commit}..${pushed.copy?.commit}`);
  return [
    ...warnings,
    `This replaces ${counted(count, 'commit')} on ${pushed.name}, which you have amended or rebased.`,
  ];
}

export const push: StepDefinition = {
  activity: 'Pushing',

  preview: async (situation) => ({
    label: situation.base ? 'Push' : `Push to ${situation.pushed?.name}`,
    blocker: await secretsBlocker(situation),
    warnings: await pushWarnings(situation),
  }),

  async take(attempt) {
    const { services, workspace, base, pushed, isGitHub } = attempt;
    const address = await pushBranch(attempt);
    await services.pullRequests.refresh(workspace.id);
    return { done: `Pushed to ${pushed?.name}`, notes: [], ...(base && !isGitHub && { url: address }) };
  },
};

export const fetch: StepDefinition = {
  activity: 'Fetching',

  preview: ({ pushed }) => ({ label: `Fetch from ${pushed?.remote}` }),

  async take(attempt) {
    const { services, workspace, repository, pushed, refs } = attempt;
    await fetchBase(attempt);
    if (pushed && refs.remotes.includes(pushed.remote)) {
      const isThere = await fetchBranch(attempt, pushed.remote, pushed.branch);
      // A branch that the remote has deleted must not go on reading as pushed.
      if (!isThere && pushed.copy) await services.git.run(repository.root, ['update-ref', '-d', REMOTES + pushed.name]);
    }
    const problem = (await services.pullRequests.refresh(workspace.id))?.problem;
    if (problem) throw new CodemuxError('unavailable', problem.message);
    return { done: `Fetched from ${pushed?.remote}` };
  },
};

/** Asks GitHub before the push, so that a failure of gh does not leave a published branch with no pull request. */
async function checkGitHub({ services: { pullRequests }, workspace: { id } }: Situation): Promise<void> {
  const wasWatched = pullRequests.of(id) !== null;
  pullRequests.watch(id, true);
  const status = await pullRequests.refresh(id).finally(() => wasWatched || pullRequests.watch(id, false));
  // GitHub may have found an earlier pull request, and withheld only its checks.
  if (!status?.problem || (status.problem.kind === 'failed' && 'number' in status)) return;
  throw new CodemuxError('unavailable', `nothing was pushed: ${status.problem.message}`);
}

export const openPullRequest: StepDefinition = {
  activity: 'Opening the pull request',

  preview: async (situation) => ({
    label: 'Open pull request',
    blocker: await secretsBlocker(situation),
    warnings: await pushWarnings(situation),
    message: await pullRequestMessageOf(situation),
  }),

  async take(attempt) {
    const { services, workspace, pushed, request, message } = attempt;
    const [title = '', ...body] = message.trim().split(/\r?\n/);
    if (!title) throw new CodemuxError('refused', 'the pull request has no title; write one');
    if (pushed?.hasUnpushed) {
      await checkGitHub(attempt);
      await pushBranch(attempt);
    }
    const wanted = { base: planned(attempt.base).branch, title, body: body.join('\n').trim(), draft: request.draft };
    const { number, url } = await services.pullRequests.create(workspace.id, wanted).catch((error) => {
      throw new CodemuxError('unavailable', `the branch is pushed, but ${messageOf(error)}`);
    });
    return { done: `Opened pull request #${number}`, url };
  },
};

export const mergePullRequest: StepDefinition = {
  activity: 'Merging the pull request',

  async preview(situation) {
    const { checks, review, comments } = planned(situation.pullRequest);
    const warnings = [
      checks?.state === 'failed' && `${counted(checks.failed.length, 'check')} failed on GitHub.`,
      checks?.state === 'pending' && 'Its checks are still running on GitHub.',
      review === 'changes_requested' && 'A reviewer has asked for changes.',
      comments > 0 && `It has ${counted(comments, 'unanswered comment')}.`,
    ].filter((warning) => warning !== false);
    return {
      label: 'Merge pull request',
      ...(await unseenBlocker(situation)),
      warnings: [...warnings, ...(await warningsOf(situation))],
    };
  },

  async take(attempt) {
    const { services, workspace, pushed } = attempt;
    const headCommit = planned(attempt.own).commit;
    try {
      const { number, base, queued } = await services.pullRequests.merge(workspace.id, { headCommit });
      return { done: queued ? `Added #${number} to the merge queue` : `Merged #${number} into ${base}` };
    } catch (error) {
      const now = await services.pullRequests.refresh(workspace.id);
      if (now?.state !== 'open' || now.head_commit === headCommit || !pushed) throw error;
      // With those commits fetched, the next step is to update from them.
      await fetchBranch(attempt, pushed.remote, pushed.branch).catch(() => {});
      const remedy = `choose Update from ${pushed.name}, and look at what it brings`;
      throw new CodemuxError('refused', `#${now.number} is not at the commit that you have seen; ${remedy}`);
    } finally {
      // The base has moved, or its newer commits may be what the merge needs.
      await fetchBase(attempt).catch(() => {});
    }
  },
};
