// The hover card: each agent with its status and the reason for it, and where the workspace is.
import type { ReactNode } from 'react';
import { lineOf } from '../../../protocol/inbox';
import type { PaneView, WorkspaceView } from '../../../protocol/view';
import { Branch, ChangedLines, hasChanges, operationLabel } from '../../ui/Git';
import { StatusMark } from '../../ui/status/StatusMark';
import { UsageFacts } from '../../ui/usage/Usage';
import { useView } from '../machine/context';
import { paneName, parkingLabel, shownPath, workspaceTitle } from '../machine/names';
import { agentPanes } from '../machine/selectors';
import styles from './Summary.module.css';

export function Summary({ workspace, panes }: { workspace: WorkspaceView; panes: PaneView[] }) {
  const { git, git_waiting, git_problem, parked, muted, missing } = workspace;
  const folder = useView(({ host }) => shownPath(workspace.path, host.user_home));
  const agents = agentPanes(panes);
  return (
    <div className={styles.summary}>
      <p className={styles.title}>{workspaceTitle(workspace, panes)}</p>
      {agents.map((pane) => (
        <Agent key={pane.id} pane={pane} />
      ))}
      {agents.length === 0 && <p>No agent is running here.</p>}
      <dl className={styles.facts}>
        <Fact name="Project">
          <span className="truncate">{workspace.project}</span>
        </Fact>
        {git && (
          <>
            <Fact name="Branch">
              <Branch git={git} />
            </Fact>
            <Fact name="Changes">
              {hasChanges(git) ? <ChangedLines git={git} /> : git.clean ? 'clean' : 'files, but no lines'}
            </Fact>
          </>
        )}
        {git && operationLabel(git) && <Fact name="Git">{operationLabel(git)}</Fact>}
        {git_problem && <Fact name="Git">{git_problem}</Fact>}
        {git_waiting && <Fact name="Git">Waiting for an answer</Fact>}
        <Fact name={missing ? 'Missing folder' : 'Folder'}>
          <span className="truncate-start">
            <bdi dir="ltr">{folder}</bdi>
          </span>
        </Fact>
        {parked && <Fact name="Card">{parkingLabel(parked)}</Fact>}
        {muted && <Fact name="Alerts">Muted</Fact>}
      </dl>
    </div>
  );
}

function Agent({ pane }: { pane: PaneView }) {
  const { reason } = pane.status;
  const detail = lineOf(pane.status);
  return (
    <div className={styles.agent}>
      <div className={styles.head}>
        <span className={`${styles.name} truncate`}>{paneName(pane)}</span>
        <span className={styles.id}>{pane.id}</span>
        <StatusMark status={pane.status} detailed />
      </div>
      {detail && <p className={styles.detail}>{detail}</p>}
      <p className={styles.reason}>Why: {withCode(reason)}</p>
      {pane.usage && <UsageFacts usage={pane.usage} />}
    </div>
  );
}

/** Formats the commands that a status's reason marks with backticks. */
const withCode = (text: string): ReactNode[] =>
  text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part));

function Fact({ name, children }: { name: string; children: ReactNode }) {
  return (
    <>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </>
  );
}
