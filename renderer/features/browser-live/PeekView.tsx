import { lazy, Suspense } from 'react';
import { usePeeking } from './peeking';

// Loaded on demand, so that a window without a browser does not pay for it.
const Peek = lazy(async () => ({ default: (await import('./Peek')).Peek }));

export function PeekView({ workspaceId }: { workspaceId: string }) {
  return (
    usePeeking(workspaceId) && (
      <Suspense>
        <Peek workspaceId={workspaceId} />
      </Suspense>
    )
  );
}
