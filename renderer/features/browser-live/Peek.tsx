// A small picture of a detached browser's page, which floats over the panes. It leaves the page's size as it is.
import { PanelRight, X } from 'lucide-react';
import { type KeyboardEvent, useEffect, useState } from 'react';
import { IconButton } from '../../ui/Button';
import { PageView } from '../browser/PageView';
import { showBrowser } from '../browser/show';
import { useBrowser } from '../browser/state';
import { PointButton } from '../browser-pointing/PointButton';
import { PointingOverlay } from '../browser-pointing/PointingOverlay';
import { PointingPanel } from '../browser-pointing/PointingPanel';
import { usePointing } from '../browser-pointing/state';
import { CommandButton } from '../commands/CommandButton';
import { useMachine } from '../machine/context';
import { useFocusOnMount } from '../navigation/useFocusOnMount';
import styles from './Live.module.css';
import { LiveMark, shortAddress, useLiveBrowser } from './LiveChip';
import { closePeek, isPeekNew, markPeekShown } from './peeking';

export function Peek({ workspaceId }: { workspaceId: string }) {
  const machine = useMachine();
  const isLive = !!useLiveBrowser(workspaceId);
  const isPointing = !!usePointing(workspaceId);
  const address = shortAddress(useBrowser(workspaceId)?.url ?? null);
  const [isJustOpened] = useState(() => !isPointing && isPeekNew(machine, workspaceId));
  // In a terminal, an Escape that is meant for the peek would interrupt the agent. So the peek takes the focus when it
  // opens, and keeps it after a click.
  const root = useFocusOnMount<HTMLElement>(isJustOpened);
  useEffect(() => markPeekShown(machine, workspaceId), [machine, workspaceId]);
  const close = () => closePeek(machine, workspaceId);

  function onKeyDown({ key, defaultPrevented }: KeyboardEvent): void {
    if (key === 'Escape' && !defaultPrevented) close();
  }

  return (
    <section
      ref={root}
      className={styles.peek}
      data-peek
      aria-label="Browser peek"
      tabIndex={-1}
      data-pointing={isPointing}
      onKeyDown={onKeyDown}
      onClick={(event) => event.stopPropagation()}
    >
      <div className={styles.bar}>
        {isLive && <LiveMark />}
        <span className={`${styles.address} truncate`} title={address}>
          {address || 'Browser'}
        </span>
        <PointButton workspaceId={workspaceId} disabled={!address} />
        <CommandButton
          icon={PanelRight}
          label="Dock as a pane"
          command="browser.split_right"
          onClick={() => showBrowser(machine, { workspace_id: workspaceId, split: 'right' })}
        />
        <IconButton icon={X} label="Close the peek" onClick={close} />
      </div>
      <div className={styles.page}>
        <PageView
          workspaceId={workspaceId}
          peek
          overlay={(viewport) => <PointingOverlay workspaceId={workspaceId} viewport={viewport} />}
        />
        <PointingPanel workspaceId={workspaceId} />
      </div>
    </section>
  );
}
