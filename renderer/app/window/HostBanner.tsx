import { Server } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLink } from '../../features/machine/context';
import styles from './HostBanner.module.css';

/** A window on another machine says so above all else, so that nothing is typed into the wrong one. */
export function OnHost({ children }: { children: ReactNode }) {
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
