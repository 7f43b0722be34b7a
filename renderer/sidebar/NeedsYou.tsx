import type { PaneView } from '../../protocol/view';
import { showPane } from '../commands/navigation';
import { paneName, workspaceTitle } from '../core/names';
import { useWaitingPanes } from '../core/selectors';
import { useView } from '../core/view';
import { Elapsed } from '../status/Elapsed';
import { StatusMark } from '../status/StatusMark';
import { Avatar } from '../ui/Avatar';
import { Button } from '../ui/Button';
import styles from './NeedsYou.module.css';

export function NeedsYou() {
  const waiting = useWaitingPanes();
  if (waiting.length === 0) return null;
  return (
    <section className={styles.strip} data-testid="needs-you" aria-label="Needs you">
      <div className={styles.heading} role="status">
        <StatusMark status={{ status: 'permission' }} labelled />
        {`\u00a0· ${waiting.length}`}
      </div>
      <ul className={styles.requests}>
        {waiting.map((pane, index) => (
          <Request key={pane.id} pane={pane} first={index === 0} />
        ))}
      </ul>
    </section>
  );
}

function Request({ pane, first }: { pane: PaneView; first: boolean }) {
  const workspace = useView(({ layout }) => layout.workspaces.find(({ id }) => id === pane.workspace_id));
  if (!workspace) return null;
  const { subject, detail, reason, since } = pane.status;
  const question = subject ?? detail ?? reason;
  return (
    <li className={styles.request}>
      <div className={styles.row}>
        <Avatar project={workspace.project} />
        <span className={`${styles.title} truncate`}>{workspaceTitle(workspace, [pane])}</span>
        <span className={styles.aside}>
          <Elapsed since={since} />
        </span>
        <Button
          variant={first ? 'primary' : 'outline'}
          title={`${paneName(pane)} · ${pane.id}`}
          onClick={() => showPane(pane.id)}
        >
          Open
        </Button>
      </div>
      <div className={styles.question} title={detail ?? question}>
        <code>{question}</code>
      </div>
    </li>
  );
}
