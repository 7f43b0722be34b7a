import type { Setup } from '../../../protocol/project-commands';
import type { WorkspaceView } from '../../../protocol/view';
import { Button } from '../../ui/Button';
import { useMachine } from '../machine/context';
import { setupActions } from './actions';
import styles from './Setup.module.css';

/** A card has room for a few words. The bar under the set-up's pane has the whole message. */
const SUMMARIES: Partial<Record<Setup['state'], string>> = {
  unaccepted: 'Set-up needs consent',
  silent: 'Set-up may be stuck',
  failed: 'Set-up failed',
};

/** A card's line for a set-up that has not passed. The card's status has its elapsed time. */
export function SetupLine({ workspace, setup }: { workspace: WorkspaceView; setup: Setup }) {
  const machine = useMachine();
  return (
    <div className={styles.line} data-testid="setup-line" data-state={setup.state}>
      <p className="truncate">{SUMMARIES[setup.state] ?? setup.message}</p>
      {setup.state !== 'running' &&
        setupActions(machine, workspace, setup).map(({ label, run }) => (
          <Button key={label} className={styles.action} tabIndex={-1} title={setup.message} onClick={run}>
            {label}
          </Button>
        ))}
    </div>
  );
}
