import { useEffect, useReducer } from 'react';
import type { Check } from '../../../protocol/checks';
import { shownCommand } from '../../../protocol/project-commands';
import type { WorkspaceView } from '../../../protocol/view';
import { Button } from '../../ui/Button';
import { CopyButton } from '../../ui/CopyButton';
import { Dialog } from '../../ui/Dialog';
import form from '../../ui/form.module.css';
import { closeDialog } from '../../ui/state';
import { useMachine, useView } from '../machine/context';
import { useQuery } from '../machine/useQuery';
import { ProjectCommands } from '../scripts/ProjectCommands';
import { runCheck, sendFailure, stopCheck } from './actions';
import styles from './Check.module.css';
import { useCheck } from './useCheck';

const READ_EVERY_MS = 500;
const NEVER_CHECKED =
  'With a "check" command in codemux.json, each turn that changes files is followed by that command.';

/** The check's output, or the project's commands where it has none because it has not run. */
export function CheckDialog({ workspaceId }: { workspaceId: string }) {
  const machine = useMachine();
  const workspace = useView(({ layout }) => layout.workspaces.find(({ id }) => id === workspaceId));
  const check = useCheck(workspaceId);
  if (!workspace) return null;
  const isRunning = check?.state === 'running';
  return (
    <Dialog
      reading
      title={`Check of ${workspace.git?.branch ?? workspace.project}`}
      description={check?.message ?? NEVER_CHECKED}
    >
      {check && check.reason !== 'unaccepted' ? (
        <Output workspace={workspace} check={check} />
      ) : (
        <div className={styles.scroller}>
          <ProjectCommands detailed path={workspace.path} onAccepted={() => runCheck(machine, workspace)} />
        </div>
      )}
      <div className={form.actions}>
        <Button large autoFocus={!check?.can_send} onClick={closeDialog}>
          Close
        </Button>
        <Button
          large
          onClick={() =>
            isRunning ? stopCheck(machine, workspace) : machine.act('check.run', { workspace_id: workspaceId })
          }
        >
          {isRunning ? 'Stop' : 'Run check'}
        </Button>
        {check?.can_send && (
          <Button large autoFocus variant="primary" onClick={() => sendFailure(machine, workspace)}>
            Send to agent
          </Button>
        )}
      </div>
    </Dialog>
  );
}

function Output({ workspace, check }: { workspace: WorkspaceView; check: Check }) {
  const [reads, readAgain] = useReducer((count: number) => count + 1, 0);
  const result = useQuery('check.output', { workspace_id: workspace.id }, `${reads} ${check.state} ${check.since}`);
  useEffect(() => {
    const timer = check.state === 'running' ? setInterval(readAgain, READ_EVERY_MS) : undefined;
    return () => clearInterval(timer);
  }, [check.state]);

  if (result && 'problem' in result) return <p className={form.problem}>{result.problem}</p>;
  if (!result?.value?.command) return null;
  const { command, text } = result.value;
  return (
    <section className={styles.output} aria-label="Output">
      <header>
        <code className="truncate" title={shownCommand(command)}>
          {shownCommand(command)}
        </code>
        <CopyButton text={text} label="Copy the output" />
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <div className={styles.fromEnd} tabIndex={0}>
        <pre>{text || <span>No output.</span>}</pre>
      </div>
    </section>
  );
}
