import { Dialog } from '../../ui/Dialog';
import { closeDialog } from '../../ui/state';
import { TaskForm } from './TaskForm';

export function NewTaskDialog() {
  return (
    <Dialog title="New task" form>
      <TaskForm onCancel={closeDialog} />
    </Dialog>
  );
}
