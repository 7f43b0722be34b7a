// What the table says about one attempt, row by row.
import { countsOf } from '../../../protocol/changes-files';
import { lineOf } from '../../../protocol/inbox';
import type { WorkspaceView } from '../../../protocol/view';
import { ChangedLines } from '../../ui/Git';
import { Elapsed } from '../../ui/status/Elapsed';
import { counted } from '../../ui/text';
import { useTurns } from '../changes/useTurns';
import { CheckBadge } from '../checks/CheckBadge';
import { useCheck } from '../checks/useCheck';
import { usePanes } from '../machine/context';
import { statusOf } from '../machine/selectors';
import { useQuery } from '../machine/useQuery';
import styles from './Compare.module.css';
import { duration, spending, timeWorked } from './figures';

interface Props {
  attempt: WorkspaceView;
}

function Absent({ children, title }: { children: string; title?: string }) {
  return (
    <span className={styles.absent} title={title}>
      {children}
    </span>
  );
}

/** An attempt that failed or waits has its failure or its question here. */
export function LastWordsCell({ attempt }: Props) {
  const panes = usePanes(attempt.tabs);
  const status = statusOf(panes);
  const lastWords = panes.map((pane) => pane.status.last_words).find(Boolean);
  const words = ['error', 'permission'].includes(status.status) ? lineOf(status) : lastWords;
  if (!words) return <Absent>{status.status === 'working' ? 'None yet' : 'None'}</Absent>;
  return (
    <p className={styles.words} title={words}>
      {words}
    </p>
  );
}

export function ChangesCell({ attempt }: Props) {
  const revision = JSON.stringify([attempt.git, attempt.missing]);
  const result = useQuery('changes.list', { workspace_id: attempt.id, scope: 'branch', quick: true }, revision);
  if (!result) return null;
  if ('problem' in result) return <Absent title={result.problem}>Cannot be read</Absent>;
  if (!result.value) return <Absent>Not in a repository</Absent>;
  const { files, omitted } = result.value;
  if (files.length === 0) return <Absent>None</Absent>;
  return (
    <span className={styles.figures}>
      {counted(files.length + omitted, 'file')}
      <ChangedLines git={{ ...countsOf(files), partial: omitted > 0 }} />
    </span>
  );
}

export function CheckCell({ attempt }: Props) {
  return useCheck(attempt.id) ? <CheckBadge workspaceId={attempt.id} /> : <Absent>Not checked</Absent>;
}

export function TimeCell({ attempt }: Props) {
  const turns = useTurns(attempt.id);
  if (turns.length === 0) return null;
  const worked = timeWorked(turns);
  const running = turns.find(({ ended_at }) => ended_at === null);
  return (
    <span className={styles.figures}>
      <span>{running ? <Elapsed since={running.started_at - worked} /> : duration(worked)}</span>
      <Absent>{running ? 'so far' : counted(turns.length, 'turn')}</Absent>
    </span>
  );
}

export function CostCell({ attempt }: Props) {
  const panes = usePanes(attempt.tabs);
  const spenders = panes.filter(({ usage, status }) => usage || status.agent);
  const { cost, tokens } = spending(spenders.map(({ usage }) => usage));
  return (
    <span className={styles.figures}>
      {cost ?? <Absent>Not reported</Absent>}
      {tokens && <Absent>{tokens}</Absent>}
    </span>
  );
}
