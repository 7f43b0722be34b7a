// Finds the attempts at one task, and goes to the page that compares them.
import { useShallow } from 'zustand/react/shallow';
import type { WorkspaceView } from '../../../protocol/view';
import { useUi } from '../../ui/state';
import { useView } from '../machine/context';
import type { Machine } from '../machine/machine';
import type { ViewState } from '../machine/view';

/** The open attempts at the workspace's task, itself included, in the sidebar's order. */
export const attemptsWith = ({ layout }: ViewState, { task }: WorkspaceView): WorkspaceView[] =>
  task ? layout.workspaces.filter((other) => other.task?.id === task.id) : [];

export const useAttempts = (workspace: WorkspaceView): WorkspaceView[] =>
  useView(useShallow((view) => attemptsWith(view, workspace)));

/** The page shows the active workspace's diff, so that the page, the sidebar and every command mean the same attempt. */
export async function showComparison(machine: Machine, workspace_id: string): Promise<void> {
  await machine.act('workspace.activate', { workspace_id });
  useUi.setState({ page: 'compare' });
}
