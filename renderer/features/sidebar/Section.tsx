import type { ReactNode } from 'react';
import styles from './Sidebar.module.css';

/** A list of rows under the cards, shown only while it has any. */
export function Section({ title, count, children }: { title: string; count: number; children: ReactNode }) {
  if (count === 0) return null;
  return (
    <section aria-label={title}>
      <p className={styles.heading}>
        {title} · {count}
      </p>
      <ul>{children}</ul>
    </section>
  );
}
