// The page that lists the worktrees that Codemux made, and clears the finished ones.
import { FolderGit2 } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { shownSize, WORKTREE_KEPT_DAYS } from '../../../protocol/retention';
import type { WorktreeListing } from '../../../protocol/worktrees';
import { Button } from '../../ui/Button';
import { EmptyState } from '../../ui/EmptyState';
import { Page } from '../../ui/Page';
import list from '../../ui/RowList.module.css';
import { moveFocusInRows } from '../../ui/row-keys';
import { useMachine } from '../machine/context';
import { clear } from './actions';
import { useSizes, useWorktrees } from './useWorktrees';
import { WorktreeRow } from './WorktreeRow';
import styles from './Worktrees.module.css';

const CLEARING = `Clearing a worktree keeps its branch. Its files stay under Closed for ${WORKTREE_KEPT_DAYS} days.`;

export function WorktreesPage() {
  const machine = useMachine();
  const { worktrees, problem, warnings, refresh } = useWorktrees();
  const sizes = useSizes(worktrees);
  const [clearing, setClearing] = useState<string[]>([]);
  const body = useRef<HTMLDivElement>(null);
  useEffect(() => body.current?.focus(), []);

  async function clearRows(rows: WorktreeListing[], finishedOnly: boolean) {
    const paths = rows.map(({ path }) => path);
    setClearing((others) => [...others, ...paths]);
    // The pressed button is about to go, and would take the focus with it.
    body.current?.focus();
    await clear(machine, paths, finishedOnly);
    setClearing((others) => others.filter((path) => !paths.includes(path)));
    refresh();
  }

  function sizeOf(rows: WorktreeListing[]): string {
    if (rows.some(({ path }) => !sizes.has(path))) return 'measuring…';
    return shownSize(rows.reduce((sum, { path }) => sum + (sizes.get(path) ?? 0), 0));
  }

  const all = worktrees ?? [];
  const finished = all.filter((row) => row.finished);
  const groups = { Finished: finished, 'Not finished': all.filter((row) => !row.finished) };
  const tools = all.length > 0 && (
    <div className={list.tools}>
      <span data-testid="worktrees-size">On disk: {sizeOf(all)}</span>
      <Button
        variant="primary"
        disabled={finished.length === 0 || clearing.length > 0}
        onClick={() => clearRows(finished, true)}
      >
        Clear {finished.length > 0 && `${finished.length} `}finished
      </Button>
    </div>
  );
  return (
    <Page title="Worktrees" tools={tools}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it only passes the keyboard between its rows. */}
      <div ref={body} className={list.body} tabIndex={-1} onKeyDown={moveFocusInRows}>
        {all.length > 0 && (
          <div className={styles.notes}>
            <p>A worktree is finished when it is merged, holds no unsaved work, and nothing runs in it. {CLEARING}</p>
            {warnings.map((warning) => (
              <p key={warning} className={styles.warning} role="status">
                {warning}
              </p>
            ))}
          </div>
        )}
        {Object.entries(groups).map(
          ([title, rows]) =>
            rows.length > 0 && (
              <section key={title} aria-label={title}>
                <h2 className={list.heading}>
                  {title}{' '}
                  <span>
                    {rows.length} · {sizeOf(rows)}
                  </span>
                </h2>
                <ul className={list.group}>
                  {rows.map((row) => (
                    <WorktreeRow
                      key={row.path}
                      worktree={row}
                      size={sizes.get(row.path) === null ? 'size unknown' : sizeOf([row])}
                      isClearing={clearing.includes(row.path)}
                      onClear={() => clearRows([row], false)}
                    />
                  ))}
                </ul>
              </section>
            ),
        )}
        {all.length === 0 && (
          <EmptyState
            icon={<FolderGit2 />}
            title={problem ? 'The list cannot be read' : worktrees ? 'No worktrees' : 'Reading worktrees…'}
          >
            <p>{problem ?? 'Each new task gets a worktree of its own, which is listed here until you clear it.'}</p>
          </EmptyState>
        )}
      </div>
    </Page>
  );
}
