import { Server } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLink } from '../../features/machine/context';
import styles from './HostBanner.module.css';

/** Names the SSH host at the top of the window, so that the user does not type into the wrong machine. */
export function HostBanner({ children }: { children: ReactNode }) {
  const host = useLink()?.host;
  if (!host) return children;
  return (
    <div className={styles.frame}>
      <section className={styles.bar} aria-label="Machine">
        <Server />
        <strong className="truncate">{host}</strong> over SSH
      </section>
      {children}
    </div>
  );
}
