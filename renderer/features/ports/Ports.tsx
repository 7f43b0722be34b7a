import { openPort } from '../browser/open-port';
import { useMachine } from '../machine/context';
import styles from './Ports.module.css';
import { usePorts } from './usePorts';

/** The card's menu lists them all. */
const SHOWN_ON_CARD = 2;

/** The ports that a workspace's processes listen on, as links for its card. */
export function Ports({ workspaceId }: { workspaceId: string }) {
  const machine = useMachine();
  const ports = usePorts(workspaceId);
  if (ports.length === 0) return null;
  const hidden = ports.slice(SHOWN_ON_CARD);
  return (
    <span className={styles.ports} data-testid="ports">
      {ports.slice(0, SHOWN_ON_CARD).map(({ port, command }) => (
        <button
          key={port}
          type="button"
          className={styles.port}
          tabIndex={-1}
          aria-label={`Open port ${port}`}
          title={`Open port ${port}: ${command}`}
          onClick={() => openPort(machine, workspaceId, port)}
        >
          :{port}
        </button>
      ))}
      {hidden.length > 0 && <span title={hidden.map(({ port }) => port).join(', ')}>+{hidden.length}</span>}
    </span>
  );
}
