import { SquareTerminal } from 'lucide-react';
import { Tabs, VisuallyHidden } from 'radix-ui';
import type { WorkspaceView } from '../../../protocol/view';
import { Button } from '../../ui/Button';
import { EmptyState } from '../../ui/EmptyState';
import { PeekView } from '../browser-live/PeekView';
import { Shortcut } from '../commands/Shortcut';
import { useMachine, usePanes } from '../machine/context';
import { workspaceTitle } from '../machine/names';
import { newTab } from '../navigation/navigation';
import { Split } from './Split';
import { TabBar } from './TabBar';
import styles from './Workspace.module.css';

export function Workspace({ workspace }: { workspace: WorkspaceView }) {
  const machine = useMachine();
  const tab = workspace.tabs.find(({ id }) => id === workspace.active_tab_id);
  return (
    <Tabs.Root className={styles.workspace} value={tab?.id ?? ''} activationMode="manual">
      <Heading workspace={workspace} />
      <TabBar workspace={workspace} />
      {tab ? (
        <Tabs.Content key={tab.id} className={styles.content} value={tab.id} tabIndex={-1}>
          <Split tab={tab} node={tab.zoomed ? { type: 'pane', pane_id: tab.active_pane_id } : tab.root} />
        </Tabs.Content>
      ) : (
        <EmptyState icon={<SquareTerminal />} title="No tabs open">
          <p>Open a tab to get a shell in this workspace.</p>
          <Button large autoFocus onClick={() => newTab(machine, workspace.id)}>
            New tab <Shortcut command="tab.new" />
          </Button>
        </EmptyState>
      )}
      <PeekView workspaceId={workspace.id} />
    </Tabs.Root>
  );
}

/** A heading for screen readers. Sighted users see the title on the card. */
function Heading({ workspace }: { workspace: WorkspaceView }) {
  const panes = usePanes(workspace.tabs);
  return (
    <VisuallyHidden.Root asChild>
      <h1>{workspaceTitle(workspace, panes)}</h1>
    </VisuallyHidden.Root>
  );
}
