// What a pane shows under its header, for each kind of pane.
import type { ComponentType } from 'react';
import type { PaneView } from '../../../protocol/view';
import { BrowserView } from '../browser/BrowserView';
import { PaneLiveChip } from '../browser-live/LiveChip';
import { PointButton } from '../browser-pointing/PointButton';
import { PointingOverlay } from '../browser-pointing/PointingOverlay';
import { PointingPanel } from '../browser-pointing/PointingPanel';
import { ChatView } from '../chat/ChatView';
import { TerminalView } from '../terminal/TerminalView';
import { PaneBars } from './PaneBars';

type ViewByKind = { [View in PaneView as View['kind']]: View };
type Props<Kind extends keyof ViewByKind> = { pane: ViewByKind[Kind] & { kind: Kind }; active: boolean };

const BODIES: { [Kind in keyof ViewByKind]: ComponentType<Props<Kind>> } = {
  terminal: ({ pane, active }) => (
    <>
      <TerminalView paneId={pane.id} active={active} />
      <PaneBars pane={pane} />
    </>
  ),
  chat: ({ pane, active }) => (
    <ChatView pane={pane} active={active}>
      <PaneLiveChip paneId={pane.id} place="chat" />
      <PaneBars pane={pane} />
    </ChatView>
  ),
  browser: ({ pane, active }) => (
    <BrowserView
      pane={pane}
      active={active}
      tools={(hasPage) => <PointButton workspaceId={pane.workspace_id} disabled={!hasPage} />}
      overlay={(viewport) => <PointingOverlay workspaceId={pane.workspace_id} viewport={viewport} />}
    >
      <PointingPanel workspaceId={pane.workspace_id} />
    </BrowserView>
  ),
};

export function PaneBody<Kind extends keyof ViewByKind>({ pane, active }: Props<Kind>) {
  const Body: ComponentType<Props<Kind>> = BODIES[pane.kind];
  return <Body pane={pane} active={active} />;
}
