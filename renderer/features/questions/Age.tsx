import { useEffect, useState } from 'react';
import type { Question } from '../../../protocol/questions';
import { Elapsed, Remaining } from '../../ui/status/Elapsed';
import styles from './Age.module.css';

const NEAR_MS = 60_000;

/** How long a question has waited, or in its last minute how long it has left. */
export function Age({ question: { asked_at, expires_at } }: { question: Question }) {
  const [near, setNear] = useState(false);
  useEffect(() => {
    if (expires_at === null) return undefined;
    const timer = setTimeout(() => setNear(true), expires_at - NEAR_MS - Date.now());
    return () => clearTimeout(timer);
  }, [expires_at]);
  if (!near || expires_at === null) return <Elapsed since={asked_at} />;
  return (
    <span className={styles.expiry}>
      Expires in <Remaining until={expires_at} />
    </span>
  );
}
