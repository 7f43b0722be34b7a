import { lazy, Suspense } from 'react';
import type { WorkspaceView } from '../../../protocol/view';
import { Page } from '../../ui/Page';

// Loaded on demand, because the diff viewer and its grammars are large.
const Review = lazy(async () => ({ default: (await import('./Review')).Review }));

export function ChangesPage({ workspace }: { workspace: WorkspaceView }) {
  return (
    <Suspense fallback={<Page title="Changes">{null}</Page>}>
      <Review workspace={workspace} />
    </Suspense>
  );
}
