import type { WorkspaceView } from '../../../protocol/view';
import { CheckBadge } from '../checks/CheckBadge';
import { ConflictsBadge } from '../conflicts/ConflictsBadge';
import { CardPullRequest } from '../pull-requests/PullRequestBadges';
import styles from './Card.module.css';

/** A card's line on how near its work is to being merged. Each part is a `Badge` or nothing. An empty line is hidden. */
export function Badges({ workspace: { id } }: { workspace: WorkspaceView }) {
  return (
    <div className={styles.badges} data-testid="badges">
      <CheckBadge workspaceId={id} tabIndex={-1} />
      <CardPullRequest workspaceId={id} />
      <ConflictsBadge workspaceId={id} tabIndex={-1} />
    </div>
  );
}
