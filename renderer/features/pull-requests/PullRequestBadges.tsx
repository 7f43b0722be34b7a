import { CloudOff } from 'lucide-react';
import type { PullRequest, PullRequestStatus } from '../../../protocol/pull-requests';
import { Badge } from '../../ui/Badge';
import { useMachine } from '../machine/context';
import { showChanges } from '../navigation/navigation';
import { openPullRequest } from './actions';
import styles from './PullRequest.module.css';
import { headingOf, partsOf } from './parts';
import { usePullRequest } from './usePullRequest';

/** The pull request on a card. Nothing if the branch has none, or if GitHub is not asked about the project. */
export function CardPullRequest({ workspaceId }: { workspaceId: string }) {
  const machine = useMachine();
  const status = usePullRequest(workspaceId);
  const isKnown = !!status && 'number' in status;
  if (!status || !(isKnown || status.problem)) return null;
  return (
    <div className={styles.card} data-testid="pull-request" data-state={status.state}>
      {isKnown && <PullRequestBadges workspaceId={workspaceId} pullRequest={status} onCard />}
      {status.problem && (
        <Badge
          icon={CloudOff}
          label={isKnown ? 'Out of date' : 'Pull request unknown'}
          tone="warning"
          tabIndex={-1}
          title={status.problem.message}
          onClick={() => showChanges(machine, workspaceId)}
        />
      )}
    </div>
  );
}

interface Props {
  workspaceId: string;
  pullRequest: PullRequest & PullRequestStatus;
  onCard?: boolean;
}

/** The number leads to GitHub. On a card, the other parts lead to the Changes page, which has their buttons. */
export function PullRequestBadges({ workspaceId, pullRequest, onCard }: Props) {
  const machine = useMachine();
  const open = () => openPullRequest(machine, workspaceId);
  return (
    <>
      <Badge
        {...headingOf(pullRequest)}
        tabIndex={onCard ? -1 : undefined}
        title={`${pullRequest.title}\nOpen it on GitHub`}
        onClick={open}
      />
      {partsOf(pullRequest).map(({ name, short, label, detail, icon, tone }) => (
        <Badge
          key={name}
          icon={icon}
          // Good news that may no longer be true is not shown in green.
          tone={tone === 'good' && pullRequest.problem ? 'plain' : tone}
          label={onCard ? short : label}
          data-short={short}
          tabIndex={-1}
          aria-label={label}
          title={[label, detail].filter(Boolean).join('\n')}
          onClick={onCard ? () => showChanges(machine, workspaceId) : open}
        />
      ))}
    </>
  );
}
