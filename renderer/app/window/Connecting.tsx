import { Plug } from 'lucide-react';
import { useEffect, useState } from 'react';
import { EmptyState } from '../../ui/EmptyState';

/** A normal start takes less than this, so the message appears only when something is slow. */
const MESSAGE_DELAY_MS = 600;

export function Connecting() {
  const [slow, setSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(true), MESSAGE_DELAY_MS);
    return () => clearTimeout(timer);
  }, []);
  if (!slow) return null;
  return (
    <EmptyState role="status" icon={<Plug />} title="Connecting to Codemux…">
      <p>
        If this lasts, <code>codemux doctor</code> in a terminal says what is wrong.
      </p>
    </EmptyState>
  );
}
