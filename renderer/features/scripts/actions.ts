// What the user can do with a workspace's set-up and its run command.
import { isSettingUp, isSetUp, type Setup } from '../../../protocol/project-commands';
import type { WorkspaceView } from '../../../protocol/view';
import { openDialog, showHint } from '../../ui/state';
import type { MenuItem } from '../commands/ContextMenu';
import type { Machine } from '../machine/machine';
import { showPane } from '../navigation/navigation';

const review = (machine: Machine, { id }: WorkspaceView, thenRun = false): void =>
  openDialog(machine, { type: 'commands', workspace_id: id, thenRun });

/** Starts the run command, or shows its pane if it runs already. Without an accepted command, it shows the commands. */
export async function run(machine: Machine, workspace: WorkspaceView, restart = false): Promise<void> {
  if (workspace.run?.running && !restart) return showPane(machine, workspace.run.pane_id);
  const found = await machine.act('project.commands', { path: workspace.path });
  if (!found) return;
  if (found.state !== 'accepted' || !found.commands.run) return review(machine, workspace, true);
  if (isSettingUp(workspace.setup)) return showHint('Run can start once the set-up has finished.');
  const started = await machine.act('run.start', { workspace_id: workspace.id, restart });
  if (started) await showPane(machine, started.pane_id);
}

export const stopRun = (machine: Machine, { id }: WorkspaceView) => machine.act('run.stop', { workspace_id: id });

/** The buttons for a set-up that has not passed, with the primary action first. */
export function setupActions(machine: Machine, workspace: WorkspaceView, { state }: Setup) {
  const calling = (label: string, method: 'setup.retry' | 'setup.stop' | 'setup.skip') => ({
    label,
    run: () => void machine.act(method, { workspace_id: workspace.id }),
  });
  const skip = calling('Skip', 'setup.skip');
  if (state === 'unaccepted') return [{ label: 'Review', run: () => review(machine, workspace) }, skip];
  return [state === 'failed' ? calling('Retry', 'setup.retry') : calling('Stop', 'setup.stop'), skip];
}

export function scriptMenuOf(machine: Machine, workspace: WorkspaceView): MenuItem[] {
  const { setup } = workspace;
  const commands = { label: 'Project commands…', run: () => review(machine, workspace) };
  if (setup && !isSetUp(setup))
    return setupActions(machine, workspace, setup).map(({ label, run }) => ({ label: `${label} set-up`, run }));
  if (!workspace.run?.running)
    return [{ label: 'Run', command: 'run.start', run: () => run(machine, workspace) }, commands];
  return [
    { label: 'Stop running', command: 'run.stop', run: () => stopRun(machine, workspace) },
    { label: 'Run again', run: () => run(machine, workspace, true) },
    commands,
  ];
}
