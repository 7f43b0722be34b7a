import { lazy, Suspense } from 'react';
import type { Scope } from '../../../protocol/changes';
import type { WorkspaceView } from '../../../protocol/view';
import { Page } from '../../ui/Page';

// Loaded on demand, because the diff viewer and its grammars are large.
const Review = lazy(async () => ({ default: (await import('./Review')).Review }));
const Embedded = lazy(async () => ({ default: (await import('./Review')).EmbeddedReview }));

export function ChangesPage({ workspace }: { workspace: WorkspaceView }) {
  return (
    <Suspense fallback={<Page title="Changes">{null}</Page>}>
      <Review workspace={workspace} />
    </Suspense>
  );
}

/**
 * A workspace's files, diff and comments, with their keys, for a page of another feature. It fills its parent, which
 * is a grid or a column. The `branch` scope is all of a task's work.
 */
export function WorkspaceDiff({ workspace, scope = 'branch' }: { workspace: WorkspaceView; scope?: Scope }) {
  return (
    <Suspense>
      <Embedded key={workspace.id} workspace={workspace} scope={scope} />
    </Suspense>
  );
}
