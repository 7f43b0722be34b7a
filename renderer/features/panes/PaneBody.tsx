// What a pane shows under its header, for each kind of pane.
import type { ComponentType } from 'react';
import type { PaneView } from '../../../protocol/view';
import { BrowserView } from '../browser/BrowserView';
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
      <PaneBars pane={pane} />
    </ChatView>
  ),
  browser: ({ pane, active }) => <BrowserView pane={pane} active={active} />,
};

export function PaneBody<Kind extends keyof ViewByKind>({ pane, active }: Props<Kind>) {
  const Body: ComponentType<Props<Kind>> = BODIES[pane.kind];
  return <Body pane={pane} active={active} />;
}
