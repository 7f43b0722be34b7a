// The inbox: agents' notices, and past questions with their outcomes.
import { Inbox } from 'lucide-react';
import { useLayoutEffect, useRef, useState } from 'react';
import type { InboxItem } from '../../../protocol/questions';
import { Button } from '../../ui/Button';
import { EmptyState } from '../../ui/EmptyState';
import { Page } from '../../ui/Page';
import list from '../../ui/RowList.module.css';
import { moveFocusInRows } from '../../ui/row-keys';
import { useMachine } from '../machine/context';
import styles from './Inbox.module.css';
import { ItemRow } from './ItemRow';
import { useItems } from './useItems';

export function InboxPage() {
  const items = useItems();
  const body = useRef<HTMLDivElement>(null);
  const unresolved = items?.filter(({ state }) => state === 'open') ?? [];
  const earlier = items?.filter(({ state }) => state !== 'open') ?? [];

  // Focuses a row when the list loads, and whenever the row or button that had the focus has been removed.
  // That happens before the rows are painted, so that no key is lost.
  const focusedAt = useRef(0);
  const rows = () => [...(body.current?.querySelectorAll('li') ?? [])];
  useLayoutEffect(() => body.current?.focus(), []);
  useLayoutEffect(() => {
    if (document.activeElement !== document.body && document.activeElement !== body.current) return;
    (rows()[focusedAt.current] ?? rows().at(-1) ?? body.current)?.focus();
  }, [items]);
  function onFocus() {
    const index = rows().findIndex((row) => row.contains(document.activeElement));
    focusedAt.current = Math.max(0, index);
  }

  const forgettable = items?.filter(({ kind, state }) => kind === 'notice' || state !== 'open').length ?? 0;
  return (
    <Page title="Inbox" tools={forgettable > 0 && <Clear count={forgettable} />}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it only passes the keyboard between its rows. */}
      <div ref={body} className={list.body} tabIndex={-1} onKeyDown={moveFocusInRows} onFocus={onFocus}>
        {items?.length === 0 && (
          <EmptyState icon={<Inbox />} title="Nothing in the inbox">
            <p>
              Agents leave notices here with <code>codemux notify</code>. Their questions are kept too, with your
              answers.
            </p>
          </EmptyState>
        )}
        <Group title="Unresolved" items={unresolved} />
        <Group title="Earlier" items={earlier} />
      </div>
    </Page>
  );
}

function Group({ title, items }: { title: string; items: InboxItem[] }) {
  if (items.length === 0) return null;
  return (
    <section aria-label={title}>
      <h2 className={list.heading}>
        {title} <span>{items.length}</span>
      </h2>
      <ul className={list.group}>
        {items.map((item) => (
          <ItemRow key={item.id} item={item} />
        ))}
      </ul>
    </section>
  );
}

/** Asks for confirmation, because clearing cannot be undone. */
function Clear({ count }: { count: number }) {
  const machine = useMachine();
  const [asking, setAsking] = useState(false);
  return (
    <div className={styles.clear}>
      {asking && (
        <Button variant="danger" onClick={() => machine.act('inbox.clear', {})}>
          Forget {count === 1 ? '1 item' : `${count} items`}
        </Button>
      )}
      <Button variant="quiet" onClick={() => setAsking(!asking)}>
        {asking ? 'Cancel' : 'Clear…'}
      </Button>
    </div>
  );
}
