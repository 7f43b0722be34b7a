import { lazy, Suspense } from 'react';
import type { PaneView } from '../../../protocol/view';

// The Markdown parser is large, so the window starts without it.
const Chat = lazy(async () => ({ default: (await import('./Chat')).Chat }));

export function ChatView(props: { pane: PaneView; active: boolean }) {
  return (
    <Suspense>
      <Chat {...props} />
    </Suspense>
  );
}
