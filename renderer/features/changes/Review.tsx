import { Check, CircleAlert, FolderGit2, RefreshCw } from 'lucide-react';
import { type ReactNode, useEffect, useReducer, useState } from 'react';
import type { Changes, Scope } from '../../../protocol/changes';
import type { WorkspaceView } from '../../../protocol/view';
import { Button, IconButton } from '../../ui/Button';
import { EmptyState } from '../../ui/EmptyState';
import { Page } from '../../ui/Page';
import { closePage } from '../../ui/state';
import { spelledOut } from '../../ui/text';
import { useMachine, usePanes } from '../machine/context';
import { workspaceTitle } from '../machine/names';
import { type QueryResult, useQuery } from '../machine/useQuery';
import { loadComments, useComments } from './comments';
import { Files } from './Files';
import styles from './Review.module.css';
import { SendBar } from './SendBar';
import { useKeys } from './useKeys';

const takeFocus = (element: HTMLElement | null) => element?.focus();

export function Review({ workspace }: { workspace: WorkspaceView }) {
  const machine = useMachine();
  const { id: workspace_id } = workspace;
  const panes = usePanes(workspace.tabs);
  const comments = useComments(workspace_id);
  const [scope, setScope] = useState<Scope>();
  const [refreshes, refresh] = useReducer((count) => count + 1, 0);
  const revision = [refreshes, workspace.git, workspace.missing, panes.map(({ status }) => status.status)];
  const result = useQuery('changes.list', { workspace_id, scope }, JSON.stringify(revision));
  const changes = result && 'value' in result ? result.value : null;
  const hasContent = (changes?.files.length ?? 0) + comments.length > 0;

  useEffect(() => {
    const reload = () => {
      refresh();
      loadComments(machine, workspace_id);
    };
    loadComments(machine, workspace_id);
    window.addEventListener('focus', reload);
    return () => window.removeEventListener('focus', reload);
  }, [workspace_id]);

  useKeys({
    r: refresh,
    b: () => setScope(changes?.scope === 'branch' ? 'uncommitted' : 'branch'),
    Escape: closePage,
  });

  const tools = (
    <>
      <span className={`${styles.workspace} truncate`}>{workspaceTitle(workspace, panes)}</span>
      {changes?.base_branch && <Scopes changes={changes} choose={setScope} />}
      <IconButton icon={RefreshCw} label="Refresh" aria-keyshortcuts="R" onClick={refresh} />
    </>
  );
  return (
    <Page title="Changes" tools={tools}>
      <div ref={takeFocus} className={styles.review} tabIndex={-1}>
        {changes && hasContent ? (
          <Files workspaceId={workspace_id} changes={changes} />
        ) : (
          <NoChanges result={result} folder={workspace.path} refresh={refresh} choose={setScope} />
        )}
        {hasContent && <SendBar workspaceId={workspace_id} panes={panes} root={changes?.root ?? workspace.path} />}
      </div>
    </Page>
  );
}

function Scopes({ changes, choose }: { changes: Changes; choose(scope: Scope): void }) {
  const option = (scope: Scope, label: string) => (
    <button type="button" className="truncate" aria-pressed={changes.scope === scope} onClick={() => choose(scope)}>
      {label}
    </button>
  );
  return (
    <fieldset className={styles.scopes} aria-label="Compare">
      {option('uncommitted', 'Uncommitted')}
      {option('branch', `Against ${spelledOut(changes.base_branch ?? '')}`)}
    </fieldset>
  );
}

interface NoChangesProps {
  result: QueryResult<Changes | null> | undefined;
  folder: string;
  refresh(): void;
  choose(scope: Scope): void;
}

function NoChanges({ result, folder, refresh, choose }: NoChangesProps): ReactNode {
  if (!result) return <output className={styles.waiting}>Reading the changes…</output>;
  if ('problem' in result) {
    return (
      <EmptyState icon={<CircleAlert />} title="The changes could not be read" role="alert">
        <p>{spelledOut(result.problem)}</p>
        <Button onClick={refresh}>Try again</Button>
      </EmptyState>
    );
  }
  if (!result.value) {
    return (
      <EmptyState icon={<FolderGit2 />} title="Not a git repository">
        <p>
          Run <code>git init</code> in <code>{spelledOut(folder)}</code>, and its changes will show here.
        </p>
      </EmptyState>
    );
  }
  const base = spelledOut(result.value.base_branch ?? '');
  const isBranch = result.value.scope === 'branch';
  return (
    <EmptyState icon={<Check />} title={isBranch ? `No changes against ${base}` : 'No uncommitted changes'}>
      <p>What an agent edits shows here, for you to comment on.</p>
      {base && !isBranch && <Button onClick={() => choose('branch')}>Compare with the base branch</Button>}
    </EmptyState>
  );
}
