// What a new worktree runs: the project's commands to accept, and whether its `run` command starts by itself.
import { useReducer } from 'react';
import { shownCommand } from '../../../protocol/project-commands';
import { useMachine } from '../machine/context';
import { useQuery } from '../machine/useQuery';
import { ProjectCommands } from '../scripts/ProjectCommands';
import { runCommandOf } from './choices';
import { edit } from './starting';
import styles from './TaskForm.module.css';

interface Props {
  path: string;
  /** Whether "Run after set-up" is checked. Null for a plain shell, which has no such checkbox. */
  run: boolean | null;
  onAccepted(): void;
}

export function CommandFields({ path, run, onAccepted }: Props) {
  const machine = useMachine();
  const [revision, reload] = useReducer((count: number) => count + 1, 0);
  const result = useQuery('project.commands', { path }, revision);
  const command = result && 'value' in result ? runCommandOf(result.value) : undefined;

  function accepted() {
    reload();
    onAccepted();
  }

  return (
    <div className={styles.commands}>
      <ProjectCommands path={path} onAccepted={accepted} />
      {command && run !== null && (
        <label className={styles.tick}>
          <input type="checkbox" checked={run} onChange={({ target }) => edit(machine, { run: target.checked })} />
          Run after set-up
          <code className="truncate">{shownCommand(command)}</code>
        </label>
      )}
    </div>
  );
}
