import { useState } from 'react';
import { tildePath } from '../core/names';
import { useView } from '../core/view';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import form from '../ui/form.module.css';
import { type CloseQuestion, closeDialog } from '../ui/state';
import styles from './CloseDialog.module.css';

export function CloseDialog({ question: { what, name, running, worktree, close } }: { question: CloseQuestion }) {
  const home = useView((view) => view.host.user_home);
  const [remove, setRemove] = useState(false);
  const unsaved = worktree?.unsaved ?? [];
  const discards = remove && unsaved.length > 0;

  function confirm() {
    closeDialog();
    close(remove);
  }

  return (
    <Dialog
      role="alertdialog"
      title={`Close “${name}”?`}
      description={running.length > 0 ? `This ends what is running in the ${what}.` : 'Nothing is running in it.'}
    >
      {running.length > 0 && <Phrases items={running} />}
      {worktree && (
        <label className={styles.option}>
          <input type="checkbox" checked={remove} onChange={(event) => setRemove(event.target.checked)} />
          <span>
            Also remove the worktree
            <code>{tildePath(worktree.path, home)}</code>
          </span>
        </label>
      )}
      {unsaved.length > 0 && (
        <div className={form.field}>
          <p className={discards ? form.problem : form.hint}>
            {discards ? 'This work is saved nowhere else:' : 'This work stays in the worktree:'}
          </p>
          <Phrases items={unsaved} />
        </div>
      )}
      <div className={form.actions}>
        <Button large onClick={closeDialog}>
          Cancel
        </Button>
        <Button large variant={discards || running.length > 0 ? 'danger' : 'primary'} onClick={confirm}>
          {discards ? 'Discard work and close' : `Close ${what}`}
        </Button>
      </div>
    </Dialog>
  );
}

function Phrases({ items }: { items: string[] }) {
  return (
    <ul className={styles.phrases}>
      {[...new Set(items)].map((item) => (
        <li key={item} className="truncate" title={item}>
          {item}
        </li>
      ))}
    </ul>
  );
}
