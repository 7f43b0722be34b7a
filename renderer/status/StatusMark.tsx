import type { ReactNode } from 'react';
import type { PaneStatus, Status } from '../../protocol/status';
import { Elapsed } from './Elapsed';
import styles from './StatusMark.module.css';

interface Look {
  label: string;
  /** On a 12 by 12 grid. Each status has its own shape, so that colour is never the only sign. */
  shape: ReactNode;
  /** What the label says before the elapsed time, where it shows one. */
  timed?: string;
}

const LOOKS: Record<Exclude<Status, 'idle'>, Look> = {
  permission: {
    label: 'Needs you',
    shape: (
      <>
        <circle cx="6" cy="6" r="5.5" className={styles.filled} />
        <path d="M6 3.3v2.9M6 8.7v.01" className={styles.cutOut} />
      </>
    ),
  },
  error: { label: 'Failed', shape: <path d="m2.8 2.8 6.4 6.4m0-6.4L2.8 9.2" /> },
  unknown: {
    label: 'No word',
    timed: 'No word for',
    shape: <path d="M3.7 3.9C3.9 1.2 8.4 1.3 8.4 4 8.4 5.6 6 5.5 6 7.2M6 10v.01" />,
  },
  working: {
    label: 'Working',
    timed: 'Working',
    shape: (
      <>
        <circle cx="6" cy="6" r="4.4" opacity="0.3" />
        <path d="M6 1.6a4.4 4.4 0 0 1 0 8.8" />
      </>
    ),
  },
  monitoring: { label: 'Monitoring', shape: <circle cx="6" cy="6" r="4" className={styles.filled} /> },
  review: { label: 'Done · review', shape: <path d="m2 6.5 2.8 2.8L10 3" /> },
};

interface Props {
  status: PaneStatus;
  /** Spell the status out beside its dot. */
  labelled?: boolean;
}

/** A status, as it is drawn everywhere. Idle draws nothing. */
export function StatusMark({ status: { status, reason, since }, labelled }: Props) {
  if (status === 'idle') return null;
  const { label, shape, timed } = LOOKS[status];
  return (
    <span className={styles.mark} style={{ color: `var(--${status})` }} title={reason}>
      <span
        className={styles.dot}
        data-testid="status-dot"
        data-status={status}
        role="img"
        aria-label={label}
        aria-hidden={labelled}
      >
        <svg viewBox="0 0 12 12" aria-hidden="true">
          {shape}
        </svg>
      </span>
      {labelled && (
        <span>
          {timed ? `${timed} ` : label}
          {timed && <Elapsed since={since} />}
        </span>
      )}
    </span>
  );
}
