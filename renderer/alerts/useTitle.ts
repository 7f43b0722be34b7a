import { useEffect } from 'react';
import { STATUS_LABELS } from '../../protocol/names';
import { useConnection, useLink } from '../core/connection';
import { useView } from '../core/view';

/** Puts the highest status, how many panes ask for the user, and whose they are, in the window's title. */
export function useTitle(): void {
  const connection = useConnection();
  const host = useLink((link) => link?.host);
  const tally = useView((view) => view.tally);
  let state = connection === 'lost' ? 'Disconnected' : null;
  if (connection === 'open' && tally.highest !== 'idle') {
    state = `${tally.count > 0 ? `(${tally.count}) ` : ''}${STATUS_LABELS[tally.highest]}`;
  }
  useEffect(() => {
    document.title = [state, host, 'Codemux'].filter(Boolean).join(' – ');
  }, [state, host]);
}
