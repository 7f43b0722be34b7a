// The two ways out of a step that has stopped half way: hand it to the agent, or abort the merge.
import { sendQuoted } from '../../../panes/quoted-prompt';
import { commandFailure } from '../failures';
import { namesIn } from '../files';
import { mergeMessageOf } from '../message';
import { type Attempt, planned, type StepDefinition } from '../step';

const RESOLVE =
  'These files have merge conflicts. Resolve them so that the intent of both sides is kept, and remove the conflict markers. ' +
  'For a file that has no markers, such as a binary or a deleted one, settle it with git add or git rm. Do not commit, and do not abort the merge.';

async function promptOf(attempt: Attempt) {
  const { unresolved } = attempt.uncommitted;
  if (unresolved.length > 0) {
    const merge = attempt.operation ? [{ label: 'The merge', text: await mergeMessageOf(attempt) }] : [];
    return {
      request: RESOLVE,
      quotes: [...merge, { label: 'The files', text: unresolved.join('\n'), keep: 'start' as const }],
    };
  }
  const { hook, output } = planned(attempt.failedHook);
  return {
    request: `Git's ${hook} hook failed. Fix what it reports in the files. Do not commit or push, and do not change or skip the hook.`,
    quotes: [{ label: 'Its output', text: output }],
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

  async take({ repository, run }) {
    const git = async (args: string[], input?: string) => {
      const outcome = await run(repository.root, args, input);
      if (!outcome.succeeded) throw commandFailure('the merge was not aborted', outcome);
      return outcome.output;
    };
    // Git refuses to abort if a merged file has been edited since, unless that edit is staged.
    const merged = namesIn(
      await repository.text('diff-index', '--cached', '-z', '--name-only', '--no-renames', 'HEAD'),
    );
    await git(['update-index', '--add', '--remove', '-z', '--stdin'], merged.map((file) => `${file}\0`).join(''));
    // This commit is on no branch, and git keeps it for two weeks.
    const identity = ['-c', 'user.name=Codemux', '-c', 'user.email=codemux@localhost'];
    const tree = await git(['write-tree']);
    const kept = await git([...identity, 'commit-tree', '--no-gpg-sign', '-p', 'HEAD', '-m', 'An aborted merge', tree]);
    await git(['merge', '--abort']);
    return {
      done: 'Aborted the merge',
      notes: [`The files as they were just before are in commit ${kept.slice(0, 7)}.`],
    };
  },
};
