// The picture of a workspace's page, which takes the user's input.
import { type ReactNode, useEffect, useId } from 'react';
import type { Size } from '../../../protocol/browser-view';
import { useMachine } from '../machine/context';

interface Props {
  workspaceId: string;
  /** A peek shows the page scaled down, at the size that it has. A pane gives the page its own size. */
  peek?: boolean;
  /**
   * Draws in a box that covers the page's viewport exactly, and that passes the pointer through unless a child sets
   * `pointer-events: auto`. `viewport` is that box's size in the page's own CSS pixels.
   */
  overlay?(viewport: Size): ReactNode;
}

export function PageView({ workspaceId: workspace_id, overlay }: Props) {
  const machine = useMachine();
  const view_id = useId();
  useEffect(() => {
    machine.client.tell('browser_view.attach', { workspace_id, view_id });
    return () => machine.client.tell('browser_view.detach', { view_id });
  }, [machine, workspace_id, view_id]);
  return <div>{overlay?.({ width: 1280, height: 800 })}</div>;
}
