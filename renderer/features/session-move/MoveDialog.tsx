import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import form from '../../ui/form.module.css';
import { closeDialog, type MoveConfirmation } from '../../ui/state';
import { useMachine } from '../machine/context';
import { Phrases } from '../workspaces/CloseDialog';
import { moveSession } from './commands';

export function MoveDialog({ confirmation: { pane_id, to, losses } }: { confirmation: MoveConfirmation }) {
  const machine = useMachine();

  function confirm() {
    closeDialog();
    void moveSession(machine, pane_id, true);
  }

  return (
    <Dialog
      role="alertdialog"
      title={`Move this session to a ${to}?`}
      description="The conversation moves, but not what is listed here. If an option or a mode is left out, the agent may have more access than before."
    >
      <Phrases items={losses} wrapped />
      <div className={form.actions}>
        <Button large onClick={closeDialog}>
          Cancel
        </Button>
        <Button large onClick={confirm}>
          Move anyway
        </Button>
      </div>
    </Dialog>
  );
}
