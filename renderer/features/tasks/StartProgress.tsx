import { Spinner } from '../../ui/Spinner';
import { useUi } from '../../ui/state';
import { Elapsed } from '../../ui/status/Elapsed';
import { runCommand } from '../commands/registry';
import { useMachine } from '../machine/context';
import { isTaskDialog, useFormState } from './starting';
import styles from './TaskForm.module.css';

export function StartProgress() {
  const starting = useFormState((state) => state.starting);
  if (!starting) return null;
  return (
    <>
      <Spinner />
      <span className="truncate">{starting.step}…</span>
      <span aria-hidden>
        <Elapsed since={starting.since} />
      </span>
    </>
  );
}

/** Holds the place of a task's card in the sidebar, if the user hides the dialog while the task is starting. */
export function StartingTask() {
  const machine = useMachine();
  const isStarting = useFormState(({ starting }) => starting !== null);
  const isHidden = useUi((ui) => !isTaskDialog(ui));
  if (!isStarting || !isHidden) return null;
  return (
    <button type="button" className={styles.starting} onClick={() => runCommand(machine, 'workspace.new')}>
      <StartProgress />
    </button>
  );
}
