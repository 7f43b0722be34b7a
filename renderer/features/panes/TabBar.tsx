import { FileDiff, Globe, MessageSquarePlus, Plus } from 'lucide-react';
import { Tabs } from 'radix-ui';
import { useState } from 'react';
import type { WorkspaceView } from '../../../protocol/view';
import { Button, IconButton } from '../../ui/Button';
import { ChangedLines, hasChanges } from '../../ui/Git';
import { WorkspaceLiveChip } from '../browser-live/LiveChip';
import { CommandButton } from '../commands/CommandButton';
import { useMachine, useView } from '../machine/context';
import { shownPath } from '../machine/names';
import { newTab, showChanges } from '../navigation/navigation';
import { RunButton } from '../scripts/RunButton';
import styles from './TabBar.module.css';
import { type TabDrag, TabItem } from './TabItem';

export function TabBar({ workspace }: { workspace: WorkspaceView }) {
  const machine = useMachine();
  const home = useView((view) => view.host.user_home);
  const [drag, setDrag] = useState<TabDrag | null>(null);
  const place = [shownPath(workspace.path, home), workspace.git?.branch].filter(Boolean).join(' · ');
  return (
    <div className={styles.bar}>
      {workspace.tabs.length > 0 && (
        <Tabs.List
          className={styles.tabs}
          aria-label="Tabs"
          onWheel={({ currentTarget, deltaY }) => currentTarget.scrollBy(deltaY, 0)}
        >
          {workspace.tabs.map((tab, index) => (
            <TabItem
              key={tab.id}
              tab={tab}
              index={index}
              active={tab.id === workspace.active_tab_id}
              drag={drag}
              setDrag={setDrag}
            />
          ))}
        </Tabs.List>
      )}
      <IconButton icon={Plus} label="New tab" onClick={() => newTab(machine, workspace.id)} />
      <CommandButton icon={MessageSquarePlus} label="New chat" command="chat.new" />
      <CommandButton icon={Globe} label="Browser" command="browser.open" />
      <span className={`${styles.place} truncate-start`} title={place}>
        <bdi dir="ltr">{place}</bdi>
      </span>
      <WorkspaceLiveChip workspace={workspace} />
      <RunButton workspace={workspace} />
      {workspace.git && (
        <Button variant="quiet" className={styles.changes} onClick={() => showChanges(machine, workspace.id)}>
          <FileDiff /> Changes {hasChanges(workspace.git) && <ChangedLines git={workspace.git} />}
        </Button>
      )}
    </div>
  );
}
