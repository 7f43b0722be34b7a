import { Unplug, X } from 'lucide-react';
import { Button, IconButton } from '../../ui/Button';
import { Sentence } from '../integrations/Sentence';
import { actionFor, remedyBesideButton, useIntegrations } from '../integrations/state';
import { useMachine } from '../machine/context';
import { focusActivePane } from '../navigation/visible-panes';
import styles from './PaneBars.module.css';

/** Warns that no hooks arrive from the pane's agent, so that the user does not trust an Idle status. */
export function HooksBar({ paneId: pane_id }: { paneId: string }) {
  const machine = useMachine();
  const warning = useIntegrations(({ warnings }) => warnings[pane_id]);
  if (!warning) return null;
  const { agent, cause, mend } = warning;
  const repair = () =>
    machine.act('integration.install', { agent, pane_id, force: mend === 'force' }).then(focusActivePane);
  const dismiss = () => machine.act('integration.dismiss', { pane_id }).then(focusActivePane);

  return (
    <div className={styles.warning} role="status" data-testid="hooks-bar">
      <Unplug />
      <p className={styles.sentence}>
        <Sentence text={cause} />{' '}
        <span className={styles.aside}>
          <Sentence text={remedyBesideButton(warning) ?? "This pane's status may be wrong."} />
        </span>
      </p>
      {mend && (
        <Button variant="primary" onClick={repair}>
          {actionFor(warning)}
        </Button>
      )}
      <IconButton icon={X} label="Close warning" onClick={dismiss} />
    </div>
  );
}
