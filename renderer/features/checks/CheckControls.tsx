import type { WorkspaceView } from '../../../protocol/view';
import { Button } from '../../ui/Button';
import { useKeys } from '../../ui/useKeys';
import { useMachine } from '../machine/context';
import { runCheck, sendFailure } from './actions';
import styles from './Check.module.css';
import { CheckBadge } from './CheckBadge';
import { useCheck } from './useCheck';

/** The check's part of the bar on the Changes page. */
export function CheckControls({ workspace }: { workspace: WorkspaceView }) {
  const machine = useMachine();
  const check = useCheck(workspace.id);
  useKeys(check?.can_send ? { f: () => sendFailure(machine, workspace) } : {});
  if (!check) return null;
  return (
    <div className={styles.part}>
      <CheckBadge workspaceId={workspace.id} />
      {check.can_send ? (
        <Button
          aria-keyshortcuts="F"
          title="Send the output to the agent (F)"
          onClick={() => sendFailure(machine, workspace)}
        >
          Send to agent
        </Button>
      ) : (
        check.state === 'stale' && <Button onClick={() => runCheck(machine, workspace)}>Run check</Button>
      )}
    </div>
  );
}
