// The chip that says that a browser is in use, with its address. It opens the peek, or goes to the browser's pane.
import { Globe } from 'lucide-react';
import { paneIdsOf } from '../../../protocol/layout';
import { asTitle } from '../../../protocol/text';
import type { WorkspaceView } from '../../../protocol/view';
import { hookByWorkspace } from '../machine/by-workspace';
import { useMachine, useView } from '../machine/context';
import styles from './Live.module.css';
import { togglePeek } from './peeking';

export const useLiveBrowser = hookByWorkspace(({ live_browsers }) => live_browsers);

/** Without the scheme, and without a password that the address may hold. */
export function shortAddress(url: string | null): string {
  if (!url?.startsWith('http')) return '';
  const { host, pathname, search, hash } = new URL(url);
  return asTitle(host + (pathname === '/' ? '' : pathname) + search + hash);
}

export const LiveMark = () => (
  <span className={styles.mark}>
    <Globe aria-hidden /> LIVE
  </span>
);

function Chip({ workspaceId, className = '' }: { workspaceId: string; className?: string }) {
  const machine = useMachine();
  const address = shortAddress(useLiveBrowser(workspaceId)?.url ?? null);
  return (
    <button
      type="button"
      className={`${styles.chip} ${className}`}
      data-testid="live-chip"
      title={`The browser is in use${address && ` at ${address}`}. Click to watch.`}
      onClick={() => togglePeek(machine, workspaceId)}
    >
      <LiveMark /> {address && <span className="truncate">{address}</span>}
    </button>
  );
}

/** For the browser that this pane uses, which may be another workspace's. */
export function PaneLiveChip({ paneId, place }: { paneId: string; place: 'header' | 'chat' }) {
  const workspaceId = useView(({ live_browsers }) =>
    Object.keys(live_browsers).find((id) => live_browsers[id]?.pane_ids.includes(paneId)),
  );
  return workspaceId && <Chip workspaceId={workspaceId} className={styles[place]} />;
}

/** For the tab bar, while no pane on screen has the chip. */
export function WorkspaceLiveChip({ workspace }: { workspace: WorkspaceView }) {
  const live = useLiveBrowser(workspace.id);
  const tab = workspace.tabs.find(({ id }) => id === workspace.active_tab_id);
  const onScreen = tab?.zoomed ? [tab.active_pane_id] : tab ? paneIdsOf(tab.root) : [];
  if (!live || onScreen.some((id) => live.pane_ids.includes(id))) return null;
  return <Chip workspaceId={workspace.id} className={styles.tabs} />;
}
