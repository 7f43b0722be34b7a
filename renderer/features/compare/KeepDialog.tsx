import { useEffect, useState } from 'react';
import { WAKING } from '../../../protocol/inbox';
import { CLOSED_KEPT_DAYS, WORKTREE_KEPT_DAYS } from '../../../protocol/retention';
import type { WorkspaceView } from '../../../protocol/view';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import form from '../../ui/form.module.css';
import { closeDialog } from '../../ui/state';
import { counted } from '../../ui/text';
import { useMachine, usePanes, useView } from '../machine/context';
import { attemptName } from '../machine/names';
import closing from '../workspaces/CloseDialog.module.css';
import { useAttempts } from './attempts';
import { keepAttempt } from './keep';

export function KeepDialog({ workspaceId }: { workspaceId: string }) {
  const kept = useView(({ layout }) => layout.workspaces.find(({ id }) => id === workspaceId));
  useEffect(() => {
    if (!kept) closeDialog();
  }, [kept]);
  return kept && <Confirmation kept={kept} />;
}

function Confirmation({ kept }: { kept: WorkspaceView }) {
  const machine = useMachine();
  const attempts = useAttempts(kept);
  const others = attempts.filter(({ id }) => id !== kept.id);
  const panes = usePanes(others.flatMap(({ tabs }) => tabs));
  const [remove, setRemove] = useState(false);
  const nameOf = (attempt: WorkspaceView) => `attempt ${attempts.indexOf(attempt) + 1} (${attemptName(attempt)})`;
  const busy = panes.filter(({ status }) => WAKING.includes(status.status));
  const unfinished = others.filter(({ id }) => busy.some(({ workspace_id }) => workspace_id === id));

  function confirm() {
    closeDialog();
    keepAttempt(machine, kept, others, remove);
  }

  return (
    <Dialog
      role="alertdialog"
      title={`Keep ${nameOf(kept)}?`}
      description={`This closes ${counted(others.length, 'other attempt')}, and ends what runs there. You can reopen an attempt with its work for ${remove ? WORKTREE_KEPT_DAYS : CLOSED_KEPT_DAYS} days.`}
    >
      {unfinished.length > 0 && (
        <p className={form.problem} role="alert">
          Still at work, and will be stopped: {unfinished.map(nameOf).join(', ')}.
        </p>
      )}
      <label className={closing.option}>
        <input type="checkbox" checked={remove} onChange={(event) => setRemove(event.target.checked)} />
        Also remove the other worktrees
      </label>
      {remove && (
        <p className={form.hint}>
          Their branches stay. What is not committed there is deleted in {WORKTREE_KEPT_DAYS} days.
        </p>
      )}
      <div className={form.actions}>
        <Button large onClick={closeDialog}>
          Cancel
        </Button>
        <Button large variant={unfinished.length > 0 ? 'danger' : 'primary'} onClick={confirm}>
          Keep it, close {others.length === 1 ? 'the other' : 'the others'}
        </Button>
      </div>
    </Dialog>
  );
}
