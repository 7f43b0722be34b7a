import { useEffect, useState } from 'react';
import type { InboxItem } from '../../../protocol/questions';
import { act, onEvent } from '../machine/connection';

/** The inbox, newest first, and kept current. Unset until the core has answered. */
export function useItems(): InboxItem[] | undefined {
  const [items, setItems] = useState<InboxItem[]>();
  useEffect(() => {
    const leaving = new AbortController();
    const load = () => act('inbox.list', {}).then((list) => list && setItems(list));
    onEvent('inbox', load, leaving.signal);
    load();
    return () => leaving.abort();
  }, []);
  return items;
}
