import type { PaneView } from '../../../protocol/view';
import { Button } from '../../ui/Button';
import { Elapsed } from '../../ui/status/Elapsed';
import { StatusMark } from '../../ui/status/StatusMark';
import { useMachine, useView } from '../machine/context';
import { showPane } from '../navigation/navigation';
import { isQuestion, useOrigin, useWaits } from '../questions/waits';
import styles from './NeedsYou.module.css';
import { QuestionRow } from './QuestionRow';
import { RequestHeading } from './RequestHeading';

export function NeedsYou() {
  const waits = useWaits();
  if (waits.length === 0) return null;
  return (
    <section className={styles.strip} data-testid="needs-you" aria-label="Needs you">
      <div className={styles.heading} role="status">
        <StatusMark status={{ status: 'permission' }} labelled />
        {`\u00a0· ${waits.length}`}
      </div>
      <ul className={styles.requests}>
        {waits.map((wait, index) =>
          isQuestion(wait) ? (
            <QuestionRow key={wait.id} question={wait} />
          ) : (
            <BlockedRow key={wait.id} pane={wait} first={index === 0} />
          ),
        )}
      </ul>
    </section>
  );
}

/** A pane whose question can be answered only in the agent's own dialog. */
function BlockedRow({ pane, first }: { pane: PaneView; first: boolean }) {
  const machine = useMachine();
  const { agent, subject, detail, reason, since } = pane.status;
  const { project, title, who } = useOrigin({ pane_id: pane.id, agent, cwd: pane.cwd });
  // The branch is shown only when the agent is in a workspace's own folder. Elsewhere it may be on another branch.
  const branch = useView(({ layout }) => layout.workspaces.find(({ path }) => path === pane.cwd)?.git?.branch);
  // Only a request about something, such as a command or a file, has a subject that differs from its text.
  const isAboutCode = !!subject && subject !== detail;
  return (
    <li className={styles.blocked}>
      <RequestHeading
        project={project}
        origin={{ agent, cwd: pane.cwd, branch }}
        age={<Elapsed since={since} />}
        title={<span className={`${styles.title} truncate`}>{title}</span>}
      >
        <Button variant={first ? 'primary' : 'outline'} title={who} onClick={() => showPane(machine, pane.id)}>
          Open
        </Button>
      </RequestHeading>
      {isAboutCode ? (
        <div className={styles.codeBox} title={detail ?? subject}>
          <code>{subject}</code>
        </div>
      ) : (
        <p className={styles.words} title={detail ?? reason} dir="auto">
          {detail ?? 'Waiting for an answer in its terminal'}
        </p>
      )}
    </li>
  );
}
