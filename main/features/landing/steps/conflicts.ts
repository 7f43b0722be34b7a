// The two ways out of a step that has stopped half way: hand it to the agent, or abort the merge.
import { sendQuoted } from '../../../panes/quoted-prompt';
import { filesBetween } from '../../../workspaces/worktrees/merge-state';
import { commandFailure } from '../failures';
import { conflictedFiles, stagedFiles } from '../files';
import { mergeMessageOf } from '../message';
import { type Attempt, planned, type StepDefinition } from '../step';
import { updateSubmodules } from '../submodules';

const RESOLVE =
  'These files have merge conflicts. Resolve them so that the intent of both sides is kept, and remove the conflict markers. ' +
  'For a file that has no markers, such as a binary or a deleted one, settle it with git add or git rm. Do not commit, and do not abort the merge.';
const IDENTITY = ['-c', 'user.name=Codemux', '-c', 'user.email=codemux@localhost'];

async function promptOf(attempt: Attempt) {
  const { unresolved } = attempt.uncommitted;
  if (unresolved.length > 0) {
    const merge = attempt.operation ? [{ label: 'The merge', text: await mergeMessageOf(attempt) }] : [];
    return {
      request: RESOLVE,
      quotes: [...merge, { label: 'The files', text: unresolved.join('\n'), keep: 'start' as const }],
    };
  }
  const { hook, failure } = planned(attempt.failed);
  return {
    request: `Git's ${hook} hook failed. Fix what it reports in the files. Do not commit or push, and do not change or skip the hook.`,
    quotes: [{ label: 'Its output', text: failure.output }],
  };
}

export const sendToAgent: StepDefinition = {
  activity: 'Sending',

  preview: ({ uncommitted }) => ({ label: `Send ${uncommitted.unresolved.length > 0 ? 'conflicts ' : ''}to agent` }),

  async take(attempt) {
    const { services, workspace, signal } = attempt;
    const recipient = { workspaceId: workspace.id, paneId: services.turns.of(workspace.id).at(-1)?.pane_id };
    return {
      done: 'Sent to the agent',
      ...(await sendQuoted(services.panes, recipient, await promptOf(attempt), signal)),
    };
  },
};

export const abort: StepDefinition = {
  activity: 'Aborting',

  preview: () => ({
    label: 'Abort the merge',
    warnings: ['The files that the merge changed go back to what they were before it. Other files stay as they are.'],
  }),

  async take({ services, repository, run }) {
    const git = async (args: string[], names?: string[]) => {
      if (names?.length === 0) return '';
      const outcome = await run(repository.root, args, names?.map((name) => `${name}\0`).join(''));
      if (!outcome.succeeded) throw commandFailure('the merge was not aborted', outcome);
      return outcome.output;
    };
    const staged = await stagedFiles(repository);
    // This tree is the merge as git left it. Only the default strategy records it.
    const result = await repository.text('rev-parse', '--verify', '--quiet', 'AUTO_MERGE').catch(() => null);
    const merged = new Set(result ? await filesBetween(repository, 'HEAD', result) : staged);
    for (const file of await conflictedFiles(repository)) merged.add(file);

    // An abort deletes whatever is staged, such as a .env file after an agent's `git add -A`.
    const unstage = ['--literal-pathspecs', 'reset', '--quiet', '--pathspec-from-file=-', '--pathspec-file-nul'];
    await git(
      unstage,
      staged.filter((file) => !merged.has(file)),
    );
    // Git refuses to abort if a merged file has been edited since, unless that edit is staged.
    await git(['update-index', '--add', '--remove', '-z', '--stdin'], [...merged]);
    const tree = await git(['write-tree']);
    // This commit is on no branch, and git keeps it for two weeks.
    const save = [...IDENTITY, 'commit-tree', '--no-gpg-sign', '-p', 'HEAD', '-m', 'An aborted merge', tree];
    const kept = tree === result ? null : await git(save);
    await git(['merge', '--abort']);

    const notes = await updateSubmodules(run, repository.root, [...merged]);
    if (kept)
      services.notices.add(
        'info',
        `The edits that were made during the aborted merge are in commit ${kept.slice(0, 12)}.`,
      );
    return { done: 'Aborted the merge', notes };
  },
};
