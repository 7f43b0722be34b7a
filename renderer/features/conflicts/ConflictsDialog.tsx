import type { Conflict } from '../../../protocol/conflicts';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import form from '../../ui/form.module.css';
import { closeDialog } from '../../ui/state';
import { counted, spelledOut } from '../../ui/text';
import { useMachine } from '../machine/context';
import { showChanges } from '../navigation/navigation';
import styles from './Conflicts.module.css';
import { useConflicts } from './useConflicts';

export function ConflictsDialog({ workspaceId }: { workspaceId: string }) {
  const conflicts = useConflicts(workspaceId);
  const description =
    conflicts.length > 0
      ? 'These files would conflict if this work, committed or not, were merged now. Nothing has been merged.'
      : 'No conflict was found with the base, as it was last fetched, or with another open worktree.';
  return (
    <Dialog reading title="Conflicts ahead" description={description}>
      {conflicts.length > 0 && (
        <div className={styles.list}>
          {conflicts.map((conflict) => (
            <Entry key={conflict.workspace_id ?? conflict.branch} {...conflict} ownId={workspaceId} />
          ))}
        </div>
      )}
      <div className={form.actions}>
        <Button large autoFocus onClick={closeDialog}>
          Close
        </Button>
      </div>
    </Dialog>
  );
}

function Entry({ branch, workspace_id, files, total, ownId }: Conflict & { ownId: string }) {
  const machine = useMachine();
  const open = () => {
    closeDialog();
    void showChanges(machine, workspace_id ?? ownId);
  };
  return (
    <section className={styles.entry} aria-label={branch}>
      <header>
        <h3 className="truncate">
          {workspace_id ? 'With the work on ' : 'With the base, '}
          <code>{spelledOut(branch)}</code>
        </h3>
        <Button onClick={open}>{workspace_id ? 'Show its changes' : 'Show changes'}</Button>
      </header>
      <ul>
        {files.map((file) => (
          <li key={file}>{spelledOut(file)}</li>
        ))}
        {total > files.length && <li>and {counted(total - files.length, 'more file')}</li>}
      </ul>
    </section>
  );
}
