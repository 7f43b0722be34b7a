import type { PhoneAgent } from '../../../protocol/remote';
import { Avatar } from '../../ui/Avatar';
import { StatusMark } from '../../ui/status/StatusMark';
import styles from './AgentLabel.module.css';

/** An agent's name, place and status, as every row and heading gives them. */
export function AgentLabel({ agent: { project, title, agent, status } }: { agent: PhoneAgent }) {
  return (
    <span className={styles.who}>
      <Avatar project={project} large />
      <span className={styles.lines}>
        <b className="truncate" dir="auto">
          {title}
        </b>
        <span className="truncate">{[title !== project && project, agent].filter(Boolean).join(' · ')}</span>
        <StatusMark status={status} detailed />
      </span>
    </span>
  );
}
