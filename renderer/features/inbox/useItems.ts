import { useEffect, useState } from 'react';
import type { InboxItem } from '../../../protocol/questions';
import { useMachine } from '../machine/context';

/** The inbox's items, newest first, and kept current. Undefined until the core has answered. */
export function useItems(): InboxItem[] | undefined {
  const machine = useMachine();
  const [items, setItems] = useState<InboxItem[]>();
  useEffect(() => {
    const leaving = new AbortController();
    const load = () => machine.act('inbox.list', {}).then((list) => list && setItems(list));
    machine.on('inbox', load, leaving.signal);
    load();
    return () => leaving.abort();
  }, []);
  return items;
}
