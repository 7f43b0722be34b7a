import { useState } from 'react';
import { CLOSED_KEPT_DAYS, WORKTREE_KEPT_DAYS } from '../../../protocol/retention';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import form from '../../ui/form.module.css';
import { type CloseConfirmation, closeDialog } from '../../ui/state';
import { useView } from '../machine/context';
import { tildePath } from '../machine/names';
import styles from './CloseDialog.module.css';

export function CloseDialog({ confirmation }: { confirmation: CloseConfirmation }) {
  const { what, name, running, worktree, worktreeChanged = false, mergedBranch, close } = confirmation;
  const home = useView((view) => view.host.user_home);
  const unsaved = worktree?.unsaved ?? [];
  const [remove, setRemove] = useState(worktreeChanged || (!!mergedBranch && unsaved.length === 0));
  const risksWork = remove && unsaved.length > 0;
  const ending = running.length > 0 ? 'This ends what is running in it.' : 'Nothing is running in it.';

  function confirm() {
    closeDialog();
    close(remove);
  }

  return (
    <Dialog
      role="alertdialog"
      title={`Close “${name}”?`}
      description={`${ending} The ${what} can be reopened for ${CLOSED_KEPT_DAYS} days.`}
    >
      {running.length > 0 && <Phrases items={running} />}
      {worktree && (
        <label className={styles.option}>
          <input type="checkbox" checked={remove} onChange={(event) => setRemove(event.target.checked)} />
          <span>
            Also remove the worktree{mergedBranch && ` and the merged branch ${mergedBranch}`}
            <code>{tildePath(worktree.path, home)}</code>
          </span>
        </label>
      )}
      {remove && !risksWork && (
        <p className={form.hint}>
          {mergedBranch ? 'Both' : 'Its branch stays, and the folder'} can be had back for {WORKTREE_KEPT_DAYS} days.
        </p>
      )}
      {unsaved.length > 0 && (
        <div className={form.field}>
          <p className={risksWork ? form.problem : form.hint}>
            {worktreeChanged && 'The worktree has changed meanwhile. '}
            {risksWork
              ? `This work is saved nowhere else. It is deleted in ${WORKTREE_KEPT_DAYS} days, unless you reopen the workspace:`
              : 'This work stays in the worktree:'}
          </p>
          <Phrases items={unsaved} wrapped />
        </div>
      )}
      <div className={form.actions}>
        <Button large onClick={closeDialog}>
          Cancel
        </Button>
        <Button large variant={risksWork || running.length > 0 ? 'danger' : 'primary'} onClick={confirm}>
          {remove ? 'Close and remove worktree' : `Close ${what}`}
        </Button>
      </div>
    </Dialog>
  );
}

export function Phrases({ items, wrapped }: { items: string[]; wrapped?: boolean }) {
  return (
    <ul className={styles.phrases}>
      {[...new Set(items)].map((item) => (
        <li key={item} className={wrapped ? styles.wrapped : 'truncate'} title={item}>
          {item}
        </li>
      ))}
    </ul>
  );
}
