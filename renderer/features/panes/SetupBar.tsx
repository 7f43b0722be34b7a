import { isSettingUp, SETUP_STATUSES } from '../../../protocol/project-commands';
import { Button } from '../../ui/Button';
import { Elapsed } from '../../ui/status/Elapsed';
import { StatusMark } from '../../ui/status/StatusMark';
import { useMachine, useView } from '../machine/context';
import { setupActions } from '../scripts/actions';
import styles from './PaneBars.module.css';

/** Under the pane of a set-up that has not passed: its state, and what the user can do about it. */
export function SetupBar({ paneId }: { paneId: string }) {
  const machine = useMachine();
  const workspace = useView(({ layout }) => layout.workspaces.find(({ setup }) => setup?.pane_id === paneId));
  const setup = workspace?.setup;
  if (!setup) return null;
  return (
    <div className={styles.bar} data-testid="setup-bar">
      <StatusMark status={{ status: SETUP_STATUSES[setup.state] ?? 'error' }} />
      <p className={styles.sentence} role="status">
        {setup.message}
      </p>
      {isSettingUp(setup) && (
        <span className={styles.elapsed}>
          <Elapsed since={setup.since} />
        </span>
      )}
      {setupActions(machine, workspace, setup).map(({ label, run }, index) => (
        <Button key={label} variant={index === 0 && !isSettingUp(setup) ? 'primary' : undefined} onClick={run}>
          {label}
        </Button>
      ))}
    </div>
  );
}
