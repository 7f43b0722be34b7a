import { X } from 'lucide-react';
import { Tabs } from 'radix-ui';
import { type DragEvent, useEffect, useRef } from 'react';
import type { Tab } from '../../../protocol/layout';
import { IconButton } from '../../ui/Button';
import { RenameField } from '../../ui/RenameField';
import { startRenaming, useUi } from '../../ui/state';
import { StatusMark } from '../../ui/status/StatusMark';
import { ContextMenu, type MenuItem } from '../commands/ContextMenu';
import { useMachine, usePanes } from '../machine/context';
import type { Machine } from '../machine/machine';
import { tabName } from '../machine/names';
import { statusOf } from '../machine/selectors';
import { showTab } from '../navigation/navigation';
import { closeTab } from '../workspaces/closing';
import styles from './TabBar.module.css';

export interface TabDrag {
  tab_id: string;
  from: number;
  over: number;
}

interface Props {
  tab: Tab;
  index: number;
  active: boolean;
  drag: TabDrag | null;
  setDrag(drag: TabDrag | null): void;
}

const MIDDLE_BUTTON = 1;

const menuOf = (machine: Machine, tab: Tab): MenuItem[][] => [
  [{ label: 'Rename', command: 'tab.rename', run: () => startRenaming(machine.scoped(tab.id)) }],
  [{ label: 'Close tab', command: 'tab.close', run: () => closeTab(machine, tab) }],
];

function dropSide(drag: TabDrag | null, index: number): 'before' | 'after' | undefined {
  if (drag?.over !== index || drag.from === index) return undefined;
  return index < drag.from ? 'before' : 'after';
}

export function TabItem({ tab, index, active, drag, setDrag }: Props) {
  const machine = useMachine();
  const panes = usePanes([tab]);
  const renaming = useUi((ui) => ui.renaming === machine.scoped(tab.id));
  const element = useRef<HTMLDivElement>(null);
  const shown = statusOf(panes);
  const name = tabName(tab, panes);

  useEffect(() => {
    if (active) element.current?.scrollIntoView({ inline: 'nearest' });
  }, [active]);

  const dragging = {
    draggable: !renaming,
    onDragStart({ dataTransfer }: DragEvent) {
      dataTransfer.effectAllowed = 'move';
      dataTransfer.setData('application/x-codemux-tab', tab.id);
      setDrag({ tab_id: tab.id, from: index, over: index });
    },
    onDragEnter: () => drag && setDrag({ ...drag, over: index }),
    onDrop: () => drag && machine.act('tab.move', { tab_id: drag.tab_id, index }),
    onDragEnd: () => setDrag(null),
  };

  return (
    <ContextMenu groups={menuOf(machine, tab)}>
      <div ref={element} className={styles.item} data-drop={dropSide(drag, index)} {...dragging}>
        {renaming ? (
          <div className={styles.rename}>
            <RenameField
              id={tab.id}
              label="Tab name"
              name={name}
              onRename={(name) => machine.act('tab.rename', { tab_id: tab.id, name })}
            />
          </div>
        ) : (
          <>
            <Tabs.Trigger
              className={styles.tab}
              value={tab.id}
              data-tab-id={tab.id}
              data-status={shown.status}
              onClick={() => showTab(machine, tab.id)}
              onDoubleClick={() => startRenaming(machine.scoped(tab.id))}
              onAuxClick={({ button }) => button === MIDDLE_BUTTON && closeTab(machine, tab)}
              onKeyDown={({ key }) => key === 'F2' && startRenaming(machine.scoped(tab.id))}
            >
              <StatusMark status={shown} />
              <span className="truncate" title={name}>
                {name}
              </span>
            </Tabs.Trigger>
            {/* For the mouse only: an ARIA tab list may hold only tabs, and the keyboard has the menu and a shortcut. */}
            <IconButton
              icon={X}
              label="Close tab"
              className={styles.close}
              tabIndex={-1}
              aria-hidden
              onClick={() => closeTab(machine, tab)}
            />
          </>
        )}
      </div>
    </ContextMenu>
  );
}
