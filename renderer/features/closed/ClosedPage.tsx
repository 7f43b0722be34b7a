// The page that lists closed panes, tabs and workspaces, with the disk space that they take.
import { History } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { CLOSED_KEPT_DAYS, shownSize, WORKTREE_KEPT_DAYS } from '../../../protocol/retention';
import { EmptyState } from '../../ui/EmptyState';
import { Page } from '../../ui/Page';
import list from '../../ui/RowList.module.css';
import { moveFocusInRows } from '../../ui/row-keys';
import { useMachine } from '../machine/context';
import { useQuery } from '../machine/useQuery';
import styles from './Closed.module.css';
import { ClosedRow } from './ClosedRow';
import { DeleteButton } from './DeleteButton';
import { dismissUndoToasts } from './reopening';

const KEPT = `Panes, tabs and workspaces are kept for ${CLOSED_KEPT_DAYS} days, and removed worktrees for ${WORKTREE_KEPT_DAYS}.`;

export function ClosedPage() {
  const machine = useMachine();
  const [revision, setRevision] = useState(0);
  const result = useQuery('closed.list', {}, revision);
  const body = useRef<HTMLDivElement>(null);
  useEffect(() => {
    body.current?.focus();
    dismissUndoToasts(machine);
    const leaving = new AbortController();
    machine.on('closed', () => setRevision((last) => last + 1), leaving.signal);
    return () => leaving.abort();
  }, []);

  const items = result && 'value' in result ? result.value : [];
  const bytes = items.reduce((sum, item) => sum + item.bytes, 0);
  const tools = items.length > 0 && (
    <div className={list.tools}>
      <span data-testid="closed-size">{shownSize(bytes)} on disk</span>
      <DeleteButton
        // A list that has changed since the first click has to be confirmed again.
        key={items.map(({ id }) => id).join()}
        label="Delete all…"
        confirmation={items.length === 1 ? 'Delete it for good' : `Delete all ${items.length} for good`}
        onDelete={() => machine.act('closed.delete', { ids: items.map(({ id }) => id) })}
      />
    </div>
  );
  return (
    <Page title="Closed" tools={tools}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it only passes the keyboard between its rows. */}
      <div ref={body} className={list.body} tabIndex={-1} onKeyDown={moveFocusInRows}>
        {items.length > 0 && (
          <section aria-label="Closed, the latest first">
            <p className={styles.kept}>{KEPT}</p>
            <ul className={list.group}>
              {items.map((item) => (
                <ClosedRow key={item.id} item={item} />
              ))}
            </ul>
          </section>
        )}
        {result && items.length === 0 && (
          <EmptyState icon={<History />} title={'problem' in result ? 'The list cannot be read' : 'Nothing is closed'}>
            <p>{'problem' in result ? result.problem : KEPT}</p>
          </EmptyState>
        )}
      </div>
    </Page>
  );
}
