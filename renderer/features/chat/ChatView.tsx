import { lazy, Suspense } from 'react';
import type { ChatProps } from './Chat';

// Loaded on demand, because the Markdown parser is large.
const Chat = lazy(async () => ({ default: (await import('./Chat')).Chat }));

export function ChatView(props: ChatProps) {
  return (
    <Suspense>
      <Chat {...props} />
    </Suspense>
  );
}
