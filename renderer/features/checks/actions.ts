// What the user can do with a workspace's check.
import type { WorkspaceView } from '../../../protocol/view';
import { closeDialog, openDialog, showHint } from '../../ui/state';
import type { MenuItem } from '../commands/ContextMenu';
import type { Commands } from '../commands/registry';
import { onWorkspace } from '../commands/targets';
import type { Machine } from '../machine/machine';
import { showPane } from '../navigation/navigation';

type Target = Pick<WorkspaceView, 'id'>;

export const showCheck = (machine: Machine, { id }: Target): void =>
  openDialog(machine, { type: 'check', workspace_id: id });

/** Without an accepted command, it shows the project's commands. */
export async function runCheck(machine: Machine, workspace: WorkspaceView): Promise<void> {
  const found = await machine.act('project.commands', { path: workspace.path });
  if (found?.state === 'accepted' && found.commands.check)
    await machine.act('check.run', { workspace_id: workspace.id });
  else if (found) showCheck(machine, workspace);
}

export const stopCheck = (machine: Machine, { id }: Target) => machine.act('check.stop', { workspace_id: id });

/** A key that is held or pressed twice must not send the prompt twice. */
const sending = new Set<string>();

export async function sendFailure(machine: Machine, { id }: Target): Promise<void> {
  if (!machine.view.checks[id]?.can_send) return showHint('This workspace has no failed check.');
  const key = machine.scoped(id);
  if (sending.has(key)) return;
  sending.add(key);
  const sent = await machine.act('check.send', { workspace_id: id });
  sending.delete(key);
  if (!sent) return;
  closeDialog();
  await showPane(machine, sent.pane_id);
}

export const checkCommands = {
  'check.run': onWorkspace(runCheck),
  'check.show': onWorkspace(showCheck),
  'check.send': onWorkspace(sendFailure),
} satisfies Commands;

export function checkMenuOf(machine: Machine, workspace: WorkspaceView): MenuItem[] {
  const check = machine.view.checks[workspace.id];
  if (!check) return [];
  const send: MenuItem = {
    label: 'Send failure to agent',
    command: 'check.send',
    run: () => sendFailure(machine, workspace),
  };
  return [
    check.state === 'running'
      ? { label: 'Stop check', run: () => stopCheck(machine, workspace) }
      : { label: 'Run check', command: 'check.run', run: () => runCheck(machine, workspace) },
    ...(check.can_send ? [send] : []),
  ];
}
