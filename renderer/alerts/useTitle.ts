import { useEffect } from 'react';
import { STATUS_LABELS } from '../../protocol/names';
import { useView } from '../core/view';

const NAME = 'Codemux';

/** Puts the highest status, and how many panes ask for the user, in the window's title. */
export function useTitle(): void {
  const { count, highest } = useView((view) => view.tally);
  useEffect(() => {
    if (highest !== 'idle') document.title = `${count > 0 ? `(${count}) ` : ''}${STATUS_LABELS[highest]} – ${NAME}`;
    return () => {
      document.title = NAME;
    };
  }, [count, highest]);
}
