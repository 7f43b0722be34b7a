import type { ReactNode } from 'react';
import styles from './EmptyState.module.css';

interface Props {
  icon: ReactNode;
  title: string;
  role?: 'alert' | 'status';
  children: ReactNode;
}

export function EmptyState({ icon, title, role, children }: Props) {
  return (
    <div className={styles.empty} role={role}>
      <span className={styles.icon}>{icon}</span>
      <h1>{title}</h1>
      {children}
    </div>
  );
}
