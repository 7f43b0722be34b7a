import { useEffect, useId, useRef } from 'react';
import type { Status } from '../../protocol/status';
import type { GitState, PaneView, WorkspaceView } from '../../protocol/view';
import { newTab, showWorkspace } from '../commands/navigation';
import { act } from '../core/connection';
import { tildePath, workspaceTitle } from '../core/names';
import { mostUrgent, usePanes } from '../core/selectors';
import { useView } from '../core/view';
import { StatusMark } from '../status/StatusMark';
import { Avatar } from '../ui/Avatar';
import { Button } from '../ui/Button';
import { ContextMenu, type MenuItem } from '../ui/ContextMenu';
import { RenameField } from '../ui/RenameField';
import { startRenaming, useUi } from '../ui/state';
import { closeWorkspace } from '../workspaces/closing';
import styles from './Card.module.css';

/** While an agent is busy its card has nothing to say. */
const WITHOUT_DETAIL: Status[] = ['working', 'monitoring'];

const menuOf = (workspace: WorkspaceView): MenuItem[][] => [
  [
    { label: 'New tab', command: 'tab.new', run: () => newTab(workspace.id) },
    { label: 'Rename', command: 'workspace.rename', run: () => startRenaming(workspace.id) },
  ],
  [{ label: 'Close workspace', command: 'workspace.close', run: () => closeWorkspace(workspace) }],
];

function dismissUnknown(panes: PaneView[]): void {
  for (const { id, status } of panes) if (status.status === 'unknown') act('status.seen', { target: id });
}

export function Card({ workspace, active }: { workspace: WorkspaceView; active: boolean }) {
  const { id } = workspace;
  const panes = usePanes(workspace.tabs);
  const renaming = useUi((ui) => ui.renaming === id);
  const folder = useView(({ host }) => tildePath(workspace.path, host.user_home));
  const element = useRef<HTMLLIElement>(null);
  const contentId = useId();

  useEffect(() => {
    if (active) element.current?.scrollIntoView({ block: 'nearest' });
  }, [active]);

  const shown = mostUrgent(panes)?.status;
  const status = shown?.status ?? 'idle';
  const title = workspaceTitle(workspace, panes);
  const detail = WITHOUT_DETAIL.includes(status) ? null : shown?.detail;
  const agents = [...new Set(panes.flatMap((pane) => pane.status.agent ?? []))].join(' ');

  return (
    <ContextMenu groups={menuOf(workspace)}>
      <li ref={element} className={styles.card} data-testid="card" data-workspace-id={id} data-status={status}>
        <button
          type="button"
          className={styles.body}
          aria-label={title}
          aria-describedby={contentId}
          aria-current={active}
          onClick={() => showWorkspace(id)}
          onDoubleClick={() => startRenaming(id)}
          onKeyDown={(event) => event.key === 'F2' && startRenaming(id)}
        >
          <span id={contentId} className={styles.rows}>
            <span className={styles.head}>
              <Avatar project={workspace.project} />
              <span className={`${styles.project} truncate`}>{workspace.project}</span>
              {shown && <StatusMark status={shown} labelled />}
            </span>
            <span className={`${styles.title} truncate`}>{title}</span>
            {detail && (
              <span className={`${styles.detail} truncate`} title={detail}>
                {detail}
              </span>
            )}
            {workspace.missing && (
              <span className={`${styles.missing} truncate`} title={workspace.path}>
                Folder not found
              </span>
            )}
            <span className={styles.foot}>
              {workspace.git ? <Git {...workspace.git} /> : <span className="truncate">{folder}</span>}
              <span className={`${styles.agents} truncate`}>{agents}</span>
            </span>
          </span>
        </button>
        {renaming && (
          <div className={styles.rename}>
            <RenameField
              label="Workspace name"
              name={title}
              onRename={(name) => act('workspace.rename', { workspace_id: id, name })}
            />
          </div>
        )}
        {status === 'unknown' && !renaming && (
          <Button variant="quiet" className={styles.dismiss} onClick={() => dismissUnknown(panes)}>
            Dismiss
          </Button>
        )}
      </li>
    </ContextMenu>
  );
}

function Git({ branch, added, removed, ahead, behind }: GitState) {
  return (
    <>
      <span className="truncate">{branch}</span>
      {added > 0 && <span className={styles.added}>+{added}</span>}
      {removed > 0 && <span className={styles.removed}>-{removed}</span>}
      {ahead > 0 && <span title="Commits to push">↑{ahead}</span>}
      {behind > 0 && <span title="Commits to pull">↓{behind}</span>}
    </>
  );
}
