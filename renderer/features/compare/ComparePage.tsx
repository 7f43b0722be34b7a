// The attempts at one task side by side, above the diff of the one that is active.
import type { WorkspaceView } from '../../../protocol/view';
import { Button } from '../../ui/Button';
import { Page } from '../../ui/Page';
import { openDialog } from '../../ui/state';
import { useKeys } from '../../ui/useKeys';
import { WorkspaceDiff } from '../changes/ChangesPage';
import { idAfter } from '../commands/targets';
import { useMachine } from '../machine/context';
import { AttemptTable } from './AttemptTable';
import { useAttempts } from './attempts';
import styles from './Compare.module.css';

const takeFocus = (element: HTMLElement | null) => element?.focus();

export function ComparePage({ workspace }: { workspace: WorkspaceView }) {
  const machine = useMachine();
  const attempts = useAttempts(workspace);
  const choose = (workspace_id?: string) => workspace_id && machine.act('workspace.activate', { workspace_id });
  useKeys({
    ...Object.fromEntries(attempts.map(({ id }, index) => [index + 1, () => choose(id)])),
    a: ({ shiftKey }) => choose(idAfter(attempts, workspace.id, shiftKey ? -1 : 1)),
  });

  const tools = (
    <>
      <span className={`${styles.prompt} truncate`}>{workspace.task?.prompt}</span>
      {attempts.length > 1 && (
        <Button variant="primary" onClick={() => openDialog(machine, { type: 'keep', workspace_id: workspace.id })}>
          Keep this one
        </Button>
      )}
    </>
  );
  return (
    <Page title="Compare" tools={tools}>
      <div ref={takeFocus} className={styles.page} tabIndex={-1}>
        <AttemptTable attempts={attempts} activeId={workspace.id} choose={choose} />
        <WorkspaceDiff workspace={workspace} />
      </div>
    </Page>
  );
}
