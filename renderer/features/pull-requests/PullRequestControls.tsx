// The pull request's part of the bar on the Changes page.
import { EyeOff, GitPullRequest, RefreshCw } from 'lucide-react';
import type { Feedback } from '../../../protocol/pull-request-notices';
import type { PullRequestStatus } from '../../../protocol/pull-requests';
import type { WorkspaceView } from '../../../protocol/view';
import { Badge } from '../../ui/Badge';
import { Button, IconButton } from '../../ui/Button';
import { Elapsed } from '../../ui/status/Elapsed';
import { useKeys } from '../../ui/useKeys';
import { useMachine } from '../machine/context';
import { useQuery } from '../machine/useQuery';
import { refreshPullRequest, sendFeedback, toggleWatching } from './actions';
import styles from './PullRequest.module.css';
import { PullRequestBadges } from './PullRequestBadges';
import { usePullRequest } from './usePullRequest';

export function PullRequestControls({ workspace }: { workspace: WorkspaceView }) {
  const machine = useMachine();
  const { id, project } = workspace;
  const status = usePullRequest(id);
  if (!status) return <Offer workspace={workspace} />;
  const isKnown = 'number' in status;
  return (
    <>
      <div className={styles.part} data-testid="pull-request-controls">
        {isKnown ? <PullRequestBadges workspaceId={id} pullRequest={status} /> : <span>{absenceOf(status)}</span>}
        {isKnown && status.checks?.state === 'failed' && (
          <Send workspaceId={id} feedback="checks" shortcut="g" what="log" />
        )}
        {isKnown && status.comments > 0 && <Send workspaceId={id} feedback="comments" shortcut="m" what="comments" />}
        <span className={styles.tools}>
          <IconButton icon={RefreshCw} label="Ask GitHub now" onClick={() => refreshPullRequest(machine, id)} />
          <IconButton
            icon={EyeOff}
            label={`Stop asking GitHub about ${project}`}
            onClick={() => toggleWatching(machine, id)}
          />
        </span>
      </div>
      <Problem status={status} />
    </>
  );
}

function absenceOf({ state, problem }: PullRequestStatus): string {
  if (problem) return 'Pull request unknown';
  return state === 'none' ? 'No pull request' : 'Asking GitHub…';
}

function Offer({ workspace: { id, project, git } }: { workspace: WorkspaceView }) {
  const machine = useMachine();
  const found = useQuery('pull_request.available', { workspace_id: id }, git?.branch);
  if (!found || !('value' in found) || !found.value.available) return null;
  return (
    <Badge
      icon={GitPullRequest}
      label="Show pull requests"
      title={`Ask GitHub about the branches of ${project}, through your gh`}
      onClick={() => toggleWatching(machine, id)}
    />
  );
}

function Send(props: { workspaceId: string; feedback: Feedback; shortcut: string; what: string }) {
  const { workspaceId, feedback, shortcut, what } = props;
  const machine = useMachine();
  const send = () => sendFeedback(machine, workspaceId, feedback);
  useKeys({ [shortcut]: ({ repeat }) => repeat || send() });
  const key = shortcut.toUpperCase();
  return (
    <Button aria-keyshortcuts={key} title={`Send the ${what} to the agent (${key})`} onClick={send}>
      Send {what}
    </Button>
  );
}

function Problem({ status: { problem, checked_at, state } }: { status: PullRequestStatus }) {
  if (!problem) return null;
  return (
    <p className={styles.problem} data-testid="pull-request-problem">
      Could not ask GitHub: {problem.message}.
      {checked_at !== null && (
        <>
          {state === 'none' ? ' There was no pull request ' : ' Its last answer came '}
          <Elapsed since={checked_at} /> ago.
        </>
      )}
    </p>
  );
}
