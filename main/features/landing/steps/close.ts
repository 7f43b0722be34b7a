// Closes a merged task with its worktree and its branch. Reopening the workspace brings both back.
import { CodemuxError } from '../../../../protocol/errors';
import { HEADS } from '../../../workspaces/worktrees/refs';
import { planned, type StepDefinition } from '../step';

export const close: StepDefinition = {
  activity: 'Closing',

  preview: () => ({ label: 'Close task' }),

  async take({ services, workspace, project, request, layout, ...attempt }) {
    const { branch, commit } = planned(attempt.own);
    const unsaved = attempt.isScripted ? (await services.closed.closing.worktreeRisks(workspace.id)).unsaved : [];
    if (unsaved.length > 0) {
      const remedy = `keep it, or run codemux workspace close ${workspace.id} --remove-worktree --discard`;
      throw new CodemuxError('refused', `the task is merged, but its worktree has ${unsaved.join(' and ')}; ${remedy}`);
    }
    const closing = { workspace_id: workspace.id, remove_worktree: true, shown: request.unsaved };
    const notes = await services.closed.closing.closeWorkspace(closing, layout);

    const git = (...args: string[]) => services.git.run(project.root, args);
    const isInUse = (await (await services.worktrees.projectAt(project.root)).checkouts()).some(
      (one) => one.branch === branch,
    );
    // With an old value, git deletes the branch only if it has gained no commit since the merge was checked.
    const isDeleted = !isInUse && (await git('update-ref', '-d', HEADS + branch, commit).catch(() => null)) !== null;
    if (!isDeleted) {
      const kept = `The branch ${branch} stays, because it has just changed or is checked out elsewhere.`;
      return { done: `Closed ${workspace.id}, and removed its worktree`, notes: [...notes, kept] };
    }
    await git('config', '--remove-section', `branch.${branch}`).catch(() => {});
    return { done: `Closed ${workspace.id}, and removed its worktree and the branch ${branch}`, notes };
  },
};
