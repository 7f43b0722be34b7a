import { Check, CircleAlert, FolderGit2, RefreshCw } from 'lucide-react';
import { type ReactNode, useEffect, useReducer, useState } from 'react';
import type { Changes, Scope } from '../../../protocol/changes';
import type { WorkspaceView } from '../../../protocol/view';
import { Button, IconButton } from '../../ui/Button';
import { EmptyState } from '../../ui/EmptyState';
import { Page } from '../../ui/Page';
import { closePage } from '../../ui/state';
import { spelledOut } from '../../ui/text';
import { useKeys } from '../../ui/useKeys';
import { useMachine, usePanes } from '../machine/context';
import { workspaceTitle } from '../machine/names';
import { type QueryResult, useQuery } from '../machine/useQuery';
import { ActionBar } from './ActionBar';
import { loadComments, useComments } from './comments';
import { Files } from './Files';
import styles from './Review.module.css';
import { SendBar } from './SendBar';

const takeFocus = (element: HTMLElement | null) => element?.focus();

function useChanges(workspace: WorkspaceView, scope: Scope | undefined) {
  const machine = useMachine();
  const { id: workspace_id } = workspace;
  const panes = usePanes(workspace.tabs);
  const [refreshes, refresh] = useReducer((count) => count + 1, 0);
  const revision = [refreshes, workspace.git, workspace.missing, panes.map(({ status }) => status.status)];
  const result = useQuery('changes.list', { workspace_id, scope }, JSON.stringify(revision));

  useEffect(() => {
    const reload = () => {
      refresh();
      loadComments(machine, workspace_id);
    };
    loadComments(machine, workspace_id);
    window.addEventListener('focus', reload);
    return () => window.removeEventListener('focus', reload);
  }, [workspace_id]);
  useKeys({ r: refresh });
  return { result, changes: result && 'value' in result ? result.value : null, refresh };
}

interface BodyProps extends ReturnType<typeof useChanges> {
  workspace: WorkspaceView;
  choose(scope: Scope): void;
}

function Body({ workspace, result, changes, refresh, choose }: BodyProps) {
  const panes = usePanes(workspace.tabs);
  const hasContent = (changes?.files.length ?? 0) + useComments(workspace.id).length > 0;
  return (
    <div className={styles.review}>
      {changes && hasContent ? (
        <Files workspaceId={workspace.id} changes={changes} />
      ) : (
        <NoChanges result={result} folder={workspace.path} refresh={refresh} choose={choose} />
      )}
      {hasContent && <SendBar workspaceId={workspace.id} panes={panes} root={changes?.root ?? workspace.path} />}
    </div>
  );
}

export function EmbeddedReview({ workspace, scope: first }: { workspace: WorkspaceView; scope: Scope }) {
  const [scope, setScope] = useState(first);
  return <Body workspace={workspace} choose={setScope} {...useChanges(workspace, scope)} />;
}

export function Review({ workspace }: { workspace: WorkspaceView }) {
  const panes = usePanes(workspace.tabs);
  const [scope, setScope] = useState<Scope>();
  const query = useChanges(workspace, scope);
  const { changes, refresh } = query;
  useKeys({ b: () => setScope(changes?.scope === 'branch' ? 'uncommitted' : 'branch'), Escape: closePage });

  const tools = (
    <>
      <span className={`${styles.workspace} truncate`}>{workspaceTitle(workspace, panes)}</span>
      {changes?.base_branch && <Scopes changes={changes} choose={setScope} />}
      <IconButton icon={RefreshCw} label="Refresh" aria-keyshortcuts="R" onClick={refresh} />
    </>
  );
  return (
    <Page title="Changes" tools={tools}>
      <div ref={takeFocus} className={styles.page} tabIndex={-1}>
        <ActionBar workspace={workspace} />
        <Body workspace={workspace} choose={setScope} {...query} />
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
