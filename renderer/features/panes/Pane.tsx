import type { SyntheticEvent } from 'react';
import { useState } from 'react';
import type { Tab } from '../../../protocol/layout';
import type { PaneView } from '../../../protocol/view';
import { startRenaming } from '../../ui/state';
import { ContextMenu, type MenuItem } from '../commands/ContextMenu';
import { runCommand } from '../commands/registry';
import { type FilePlace, fileMenu } from '../editor/actions';
import { pointedFile } from '../editor/file-links';
import { useMachine, useView } from '../machine/context';
import type { Machine } from '../machine/machine';
import { paneName } from '../machine/names';
import { splitPane } from '../navigation/navigation';
import { closePane } from '../workspaces/closing';
import styles from './Pane.module.css';
import { PaneBody } from './PaneBody';
import { PaneHeader } from './PaneHeader';

/** The click that opens the menu also makes the pane the active one, which is what these commands act on. */
const menuOf = (machine: Machine, tab: Tab, pane: PaneView): MenuItem[][] => [
  [
    { label: 'Copy', command: 'edit.copy', run: () => runCommand(machine, 'edit.copy') },
    { label: 'Paste', command: 'edit.paste', run: () => runCommand(machine, 'edit.paste') },
    { label: 'Select all', command: 'edit.select_all', run: () => runCommand(machine, 'edit.select_all') },
    { label: 'Find', command: 'edit.find', run: () => runCommand(machine, 'edit.find') },
  ],
  [
    { label: 'Split right', command: 'pane.split_right', run: () => splitPane(machine, pane.id, 'right') },
    { label: 'Split down', command: 'pane.split_down', run: () => splitPane(machine, pane.id, 'down') },
    { label: 'Chat to the right…', command: 'chat.split_right', run: () => runCommand(machine, 'chat.split_right') },
    {
      label: 'Browser to the right',
      command: 'browser.split_right',
      run: () => runCommand(machine, 'browser.split_right'),
    },
    {
      label: tab.zoomed ? 'Show all panes' : 'Zoom pane',
      command: 'pane.zoom',
      disabled: tab.root.type === 'pane',
      run: () => runCommand(machine, 'pane.zoom'),
    },
    { label: 'Rename', command: 'pane.rename', run: () => startRenaming(machine.scoped(pane.id)) },
  ],
  [{ label: 'Close pane', command: 'pane.close', run: () => closePane(machine, pane) }],
];

export function Pane({ tab, paneId }: { tab: Tab; paneId: string }) {
  const machine = useMachine();
  const pane = useView((view) => view.panes[paneId]);
  const [clickedFile, setClickedFile] = useState<FilePlace | null>(null);
  if (!pane) return null;
  const active = tab.active_pane_id === paneId;
  const activate = () => machine.act('pane.activate', { target: paneId });

  // Keys go to the pane that has the focus, so that must be the active one, however the focus got
  // there.
  function onFocus({ target }: SyntheticEvent) {
    if (!active && (target as Element).closest('.xterm, [data-chat], [data-browser]')) activate();
  }

  return (
    <ContextMenu groups={[...(clickedFile ? [fileMenu(machine, clickedFile)] : []), ...menuOf(machine, tab, pane)]}>
      <section
        className={styles.pane}
        aria-label={`${paneName(pane)} ${paneId}`}
        data-testid="pane"
        data-pane-id={paneId}
        data-status={pane.status.status}
        data-active={active}
        // A click in the active pane marks it as seen. That saves the layout, which would delay a click in a page.
        onPointerDownCapture={active && pane.kind === 'browser' && !pane.status.unseen ? undefined : activate}
        onContextMenuCapture={() => setClickedFile(pointedFile.current)}
        onFocus={onFocus}
      >
        <PaneHeader tab={tab} pane={pane} />
        <PaneBody pane={pane} active={active} />
      </section>
    </ContextMenu>
  );
}
