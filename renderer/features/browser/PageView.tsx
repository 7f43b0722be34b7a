// The picture of a workspace's page, with what the page asks of the user.
import { type CSSProperties, type ReactNode, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import type { Size } from '../../../protocol/browser-view';
import { useMachine } from '../machine/context';
import { PageDialog } from './PageDialog';
import { PageNotice } from './PageNotice';
import styles from './PageView.module.css';
import { wheelInput } from './page-input';
import { RemotePage } from './remote-page';
import { currentTab, useBrowser } from './state';

export interface PageViewProps {
  workspaceId: string;
  /** A peek shows the page scaled down, at the size that it has. A pane gives the page its own size. */
  peek?: boolean;
  /**
   * Draws in a box that covers the page's viewport exactly, and that passes the pointer through unless a child sets
   * `pointer-events: auto`. `viewport` is that box's size in the page's own CSS pixels.
   */
  overlay?(viewport: Size): ReactNode;
  /** What takes the mouse and the keyboard. Without it, the user can only scroll. */
  input?(page: RemotePage, viewport: Size): ReactNode;
}

export function PageView({ workspaceId, peek, overlay, input }: PageViewProps) {
  const machine = useMachine();
  const page = useMemo(() => new RemotePage(machine, workspaceId), [machine, workspaceId]);
  const state = useBrowser(workspaceId);
  const tab = currentTab(state);
  const room = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const [viewport, setViewport] = useState<Size>();

  const scroll = useEffectEvent((event: WheelEvent) => {
    event.preventDefault();
    const box = canvas.current?.getBoundingClientRect();
    if (box && viewport) page.send(wheelInput(event, { box, viewport }, page.macs));
  });
  useEffect(() => {
    if (!canvas.current) return;
    const shown = new AbortController();
    const onDrawn = (size: Size) =>
      setViewport((known) => (known?.width === size.width && known.height === size.height ? known : size));
    page.show(canvas.current, peek ? null : room.current, onDrawn, shown.signal);
    // React's own wheel listeners are passive, and could not stop Ctrl and the wheel from zooming the window.
    canvas.current.parentElement?.addEventListener('wheel', scroll, { passive: false, signal: shown.signal });
    return () => shown.abort();
  }, [page, peek]);

  const isPictured = viewport && state?.process === 'running' && !tab?.crashed;
  const size = { '--width': viewport?.width ?? 1, '--height': viewport?.height ?? 1 } as CSSProperties;
  return (
    <div ref={room} className={styles.room}>
      <div className={styles.page} style={size} hidden={!isPictured}>
        <canvas ref={canvas} data-testid="page" />
        {isPictured && input?.(page, viewport)}
        {isPictured && (
          <div className={styles.overlay} data-page-overlay>
            {overlay?.(viewport)}
          </div>
        )}
      </div>
      {state && <PageNotice workspaceId={workspaceId} state={state} />}
      {tab?.dialog && <PageDialog key={tab.id} workspaceId={workspaceId} url={tab.url} dialog={tab.dialog} />}
    </div>
  );
}
