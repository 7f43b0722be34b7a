import { Plus } from 'lucide-react';
import { Tabs } from 'radix-ui';
import { useState } from 'react';
import type { WorkspaceView } from '../../protocol/view';
import { newTab } from '../commands/navigation';
import { tildePath } from '../core/names';
import { useView } from '../core/view';
import { IconButton } from '../ui/Button';
import styles from './TabBar.module.css';
import { type TabDrag, TabItem } from './TabItem';

export function TabBar({ workspace }: { workspace: WorkspaceView }) {
  const home = useView((view) => view.host.user_home);
  const [drag, setDrag] = useState<TabDrag | null>(null);
  const place = [tildePath(workspace.path, home), workspace.git?.branch].filter(Boolean).join(' · ');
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
      <IconButton icon={Plus} label="New tab" onClick={() => newTab(workspace.id)} />
      <span className={`${styles.place} truncate`} title={place}>
        <bdi dir="ltr">{place}</bdi>
      </span>
    </div>
  );
}
