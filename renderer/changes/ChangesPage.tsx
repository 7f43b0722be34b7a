import { CircleAlert } from 'lucide-react';
import { lazy, Suspense } from 'react';
import type { WorkspaceView } from '../../protocol/view';
import { Button } from '../ui/Button';
import { EmptyState } from '../ui/EmptyState';
import { Page } from '../ui/Page';

/** As after an upgrade, which replaces the files under an open window. */
function NotLoaded(_props: { workspace: WorkspaceView }) {
  return (
    <Page title="Changes">
      <EmptyState icon={<CircleAlert />} title="This page did not load" role="alert">
        <p>Reload the window. Your terminals carry on.</p>
        <Button autoFocus onClick={() => location.reload()}>
          Reload
        </Button>
      </EmptyState>
    </Page>
  );
}

// The diff viewer and its grammars are large, so the window starts without them.
const Review = lazy(async () => ({ default: (await import('./Review').catch(() => null))?.Review ?? NotLoaded }));

export function ChangesPage({ workspace }: { workspace: WorkspaceView }) {
  return (
    <Suspense fallback={<Page title="Changes">{null}</Page>}>
      <Review workspace={workspace} />
    </Suspense>
  );
}
