// The agents in terminals outside Codemux. They report their status, but have no pane to open.
import type { BusEntry } from '../../../protocol/status';
import { Avatar } from '../../ui/Avatar';
import { Button } from '../../ui/Button';
import { Elapsed } from '../../ui/status/Elapsed';
import { StatusMark } from '../../ui/status/StatusMark';
import { runCommand } from '../commands/registry';
import { useMachine, useView } from '../machine/context';
import { externalAgentOf } from '../machine/external-agents';
import styles from './Elsewhere.module.css';
import { moveFocusOnRemoval } from './focus';
import { Section } from './Section';

const LISTED = 8;

export function Elsewhere() {
  const machine = useMachine();
  const { entries, total } = useView((view) => view.elsewhere);
  return (
    <Section title="Elsewhere" count={total}>
      {entries.slice(0, LISTED).map((entry) => (
        <Row key={entry.key} entry={entry} />
      ))}
      {total > LISTED && (
        <li className={styles.more}>
          <Button variant="quiet" onClick={() => runCommand(machine, 'overview.open')}>
            {total - LISTED} more in the overview
          </Button>
        </li>
      )}
    </Section>
  );
}

function Row({ entry }: { entry: BusEntry }) {
  const machine = useMachine();
  const { project, title, agent, detail, heardAt, shown } = externalAgentOf(entry);
  return (
    <li className={styles.row} data-testid="outsider" data-status={shown.status}>
      <div className={styles.line}>
        <Avatar project={project} />
        <span className={`${styles.title} truncate`}>{title}</span>
        <StatusMark status={shown} labelled />
      </div>
      {detail && (
        <p className={`${styles.detail} truncate`} title={detail}>
          {detail}
        </p>
      )}
      <div className={styles.foot}>
        <span className="truncate">{agent}</span>
        <span className={styles.age}>
          <Elapsed since={heardAt} /> ago
        </span>
        {(entry.unseen || entry.status === 'unknown') && (
          <Button
            ref={moveFocusOnRemoval}
            variant="quiet"
            aria-label={`Dismiss ${title}`}
            onClick={() => machine.act('status.seen', { target: entry.key })}
          >
            Dismiss
          </Button>
        )}
      </div>
    </li>
  );
}
