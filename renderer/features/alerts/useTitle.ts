import { useEffect } from 'react';
import type { Tally } from '../../../protocol/inbox';
import { STATUS_LABELS } from '../../../protocol/names';
import { useConnection, useLink, useView } from '../machine/context';

/** Each number stands beside the status that it counts. When nothing asks for the user, the highest status shows alone. */
function summaryOf({ asking, highest }: Tally): string | null {
  if (asking.length > 0) return asking.map(({ status, count }) => `(${count}) ${STATUS_LABELS[status]}`).join(', ');
  return highest === 'idle' ? null : STATUS_LABELS[highest];
}

/** Puts what asks for the user, and on which machine, in the window's title. */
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
