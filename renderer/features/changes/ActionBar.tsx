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

export function ActionBar({ workspace }: { workspace: WorkspaceView }) {
  return (
    <div className={styles.bar} data-workspace={workspace.id}>
      <div className={styles.state}>
        <CheckControls workspace={workspace} />
        <ConflictsBadge workspaceId={workspace.id} />
        <PullRequestControls workspace={workspace} />
        <RedoButton workspaceId={workspace.id} />
      </div>
      <div className={styles.next}>
        <LandButton workspace={workspace} />
      </div>
    </div>
  );
}
