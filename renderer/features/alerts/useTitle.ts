import { useEffect } from 'react';
import type { Tally } from '../../../protocol/inbox';
import { STATUS_LABELS } from '../../../protocol/names';
import { useConnection, useLink, useView } from '../machine/context';

/**
 * The status part of the title, such as "(2) Needs you". When no agent needs the user, it is the highest status,
 * without a count.
 */
function summaryOf({ asking, highest }: Tally): string | null {
  if (asking.length > 0) return asking.map(({ status, count }) => `(${count}) ${STATUS_LABELS[status]}`).join(', ');
  return highest === 'idle' ? null : STATUS_LABELS[highest];
}

/** Keeps the window's title current: how many agents ask for the user, and the SSH host if there is one. */
export function useTitle(): void {
  const connection = useConnection();
  const host = useLink()?.host;
  const tally = useView((view) => view.tally);
  let state = connection === 'lost' ? 'Disconnected' : null;
  if (connection === 'open') state = summaryOf(tally);
  useEffect(() => {
    document.title = [state, host, 'Codemux'].filter(Boolean).join(' – ');
  }, [state, host]);
}
