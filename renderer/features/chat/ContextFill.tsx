import { Button } from '../../ui/Button';
import { UsageFill } from '../../ui/usage/Usage';
import { useMachine, useView } from '../machine/context';
import styles from './Composer.module.css';

/** How full the agent's context is, and the button that compacts it. */
export function ContextFill({ paneId, canCompact }: { paneId: string; canCompact: boolean }) {
  const machine = useMachine();
  const usage = useView(({ panes }) => panes[paneId]?.usage);
  return (
    <div className={styles.context}>
      {usage && <UsageFill usage={usage} />}
      {canCompact && (
        <Button
          variant="quiet"
          title="Summarize the conversation to free up context"
          onClick={() => machine.act('chat.compact', { pane_id: paneId })}
        >
          Compact
        </Button>
      )}
    </div>
  );
}
