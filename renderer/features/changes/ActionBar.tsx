// The row under the title of the Changes page: the state of the work on the left, and its next step on the right.
//
// Each part is one line of text or small buttons, 24 px high, and draws nothing while it has nothing to say. A part
// takes its single-letter keys with `useKeys`. The diff uses B C E J K N O P R S U V Y Z and punctuation.
import type { WorkspaceView } from '../../../protocol/view';
import { CheckControls } from '../checks/CheckControls';
import { ConflictsBadge } from '../conflicts/ConflictsBadge';
import { LandButton } from '../landing/LandButton';
import { PullRequestControls } from '../pull-requests/PullRequestControls';
import { RedoButton } from '../undo/UndoButton';
import styles from './ActionBar.module.css';
import type { ChangesQuery } from './useChanges';

export function ActionBar({ workspace, query }: { workspace: WorkspaceView; query: ChangesQuery }) {
  // Finding the next step runs git some thirty times, which would hold up the first diff.
  const hasFullList = !!query.result && !query.result.params.quick;
  return (
    <div className={styles.bar} data-workspace={workspace.id} data-testid="action-bar">
      <div className={styles.next} data-expected={!!query.changes?.files.length}>
        {hasFullList && <LandButton workspace={workspace} />}
      </div>
      <CheckControls workspace={workspace} />
      <ConflictsBadge workspaceId={workspace.id} />
      <RedoButton workspaceId={workspace.id} />
      <PullRequestControls workspace={workspace} />
    </div>
  );
}
