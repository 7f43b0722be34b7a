import { lazy, Suspense } from 'react';
import type { ChatProps } from './Chat';

// The Markdown parser is large, so the window starts without it.
const Chat = lazy(async () => ({ default: (await import('./Chat')).Chat }));

export function ChatView(props: ChatProps) {
  return (
    <Suspense>
      <Chat {...props} />
    </Suspense>
  );
}
