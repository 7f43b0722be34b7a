import { type ReactNode, useEffect } from 'react';
import { Group, Panel, Separator, usePanelRef } from 'react-resizable-panels';
import { SIDEBAR_WIDTH } from '../../protocol/inbox';
import { act } from '../core/connection';
import { useView } from '../core/view';
import split from '../panes/Split.module.css';
import { focusActiveTerminal } from '../terminal/registry';
import styles from './BesideSidebar.module.css';
import { Rail } from './Rail';
import { Sidebar } from './Sidebar';

const MIN_PAGE_WIDTH = 360;

function saveWidth(pixels: number): void {
  act('sidebar.update', { width: Math.min(SIDEBAR_WIDTH.max, Math.max(SIDEBAR_WIDTH.min, Math.round(pixels))) });
}

/** The sidebar at the width that the user gave it, or the rail, and the rest of the window. */
export function BesideSidebar({ children }: { children: ReactNode }) {
  const width = useView(({ layout }) => layout.sidebar.width);
  const collapsed = useView(({ layout }) => layout.sidebar.collapsed);
  const panel = usePanelRef();

  // Follows a double-click, or a resize made in another window.
  useEffect(() => panel.current?.resize(width), [panel, width]);
  // The focus may have been on what has just gone.
  useEffect(() => {
    if (document.activeElement === document.body) focusActiveTerminal();
  }, [collapsed]);

  return (
    <div className={styles.window}>
      {collapsed && <Rail />}
      <Group
        onLayoutChanged={(_layout, { isUserInteraction }) => {
          // The panel has its new size only once React has drawn it.
          if (isUserInteraction) requestAnimationFrame(() => saveWidth(panel.current?.getSize().inPixels ?? width));
        }}
      >
        {!collapsed && (
          <>
            <Panel
              id="sidebar-panel"
              panelRef={panel}
              defaultSize={width}
              minSize={SIDEBAR_WIDTH.min}
              maxSize={SIDEBAR_WIDTH.max}
              groupResizeBehavior="preserve-pixel-size"
            >
              <Sidebar />
            </Panel>
            <Separator
              className={split.separator}
              aria-label="Resize sidebar"
              disableDoubleClick
              onDoubleClick={() => saveWidth(SIDEBAR_WIDTH.initial)}
              onPointerUp={focusActiveTerminal}
            />
          </>
        )}
        <Panel id="page-panel" minSize={MIN_PAGE_WIDTH}>
          {children}
        </Panel>
      </Group>
    </div>
  );
}
