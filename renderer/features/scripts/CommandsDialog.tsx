import type { Scripts } from '../../../protocol/project-commands';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import form from '../../ui/form.module.css';
import { closeDialog } from '../../ui/state';
import { useMachine, useView } from '../machine/context';
import { run } from './actions';
import { ProjectCommands } from './ProjectCommands';
import styles from './ProjectCommands.module.css';

/** With `thenRun`, the user has asked for Run, which starts once they accept the commands. */
export function CommandsDialog({ workspaceId, thenRun }: { workspaceId: string; thenRun?: boolean }) {
  const machine = useMachine();
  const workspace = useView(({ layout }) => layout.workspaces.find(({ id }) => id === workspaceId));
  if (!workspace) return null;
  const onAccepted = (commands: Scripts) => {
    closeDialog();
    if (thenRun && commands.run) void run(machine, workspace);
  };
  return (
    <Dialog
      reading
      title={`Commands of ${workspace.project}`}
      description={
        thenRun
          ? 'Run needs a run command that you have accepted.'
          : 'Set-up runs in each new worktree, check after a turn that changed files, and teardown before a worktree is removed.'
      }
    >
      <div className={styles.scroller}>
        <ProjectCommands detailed path={workspace.path} onAccepted={onAccepted} />
      </div>
      <div className={form.actions}>
        <Button large autoFocus onClick={closeDialog}>
          Close
        </Button>
      </div>
    </Dialog>
  );
}
