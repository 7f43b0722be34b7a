import { Columns2, Maximize2, Minimize2, Rows2, X } from 'lucide-react';
import type { Tab } from '../../../protocol/layout';
import type { PaneView } from '../../../protocol/view';
import { Button, IconButton } from '../../ui/Button';
import { RenameField } from '../../ui/RenameField';
import { startRenaming, useUi } from '../../ui/state';
import { StatusMark } from '../../ui/status/StatusMark';
import { UsageBrief } from '../../ui/usage/Usage';
import { PaneLiveChip } from '../browser-live/LiveChip';
import { useMachine } from '../machine/context';
import { paneName } from '../machine/names';
import { showPane, splitPane } from '../navigation/navigation';
import { MoveButton } from '../session-move/MoveButton';
import { closePane } from '../workspaces/closing';
import styles from './Pane.module.css';

export function PaneHeader({ tab, pane }: { tab: Tab; pane: PaneView }) {
  const machine = useMachine();
  const { id } = pane;
  const renaming = useUi((ui) => ui.renaming === machine.scoped(id));

  async function setZoom(zoomed: boolean) {
    await showPane(machine, id);
    machine.act('tab.zoom', { tab_id: tab.id, zoomed });
  }

  return (
    <div className={styles.header}>
      <StatusMark status={pane.status} />
      {renaming ? (
        <div className={styles.rename}>
          <RenameField
            id={id}
            label="Pane name"
            name={paneName(pane)}
            onRename={(name) => machine.act('pane.rename', { target: id, name })}
          />
        </div>
      ) : (
        <h2 className={styles.names} onDoubleClick={() => startRenaming(machine.scoped(id))}>
          <span className={`${styles.name} truncate`}>{paneName(pane)}</span>
          <span className={`${styles.title} truncate`}>
            {pane.kind === 'chat' ? ['Chat', pane.title].filter(Boolean).join(' · ') : pane.title}
          </span>
        </h2>
      )}
      {pane.kind === 'terminal' && <PaneLiveChip paneId={id} place="header" />}
      <div className={styles.actions}>
        <MoveButton pane={pane} />
        <IconButton icon={Columns2} label="Split right" onClick={() => splitPane(machine, id, 'right')} />
        <IconButton icon={Rows2} label="Split down" onClick={() => splitPane(machine, id, 'down')} />
        {tab.root.type === 'split' && !tab.zoomed && (
          <IconButton icon={Maximize2} label="Zoom pane" onClick={() => setZoom(true)} />
        )}
        <IconButton icon={X} label="Close pane" onClick={() => closePane(machine, pane)} />
      </div>
      {tab.zoomed && (
        <Button variant="quiet" onClick={() => setZoom(false)}>
          <Minimize2 /> Show all panes
        </Button>
      )}
      {pane.usage && <UsageBrief usage={pane.usage} layout="line" />}
      <span className={styles.id}>{id}</span>
    </div>
  );
}
