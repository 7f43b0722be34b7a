import type { ReactNode, RefCallback } from 'react';
import { hidesResult } from '../../../protocol/inbox';
import { statusLabel } from '../../../protocol/names';
import type { PaneStatus, Status } from '../../../protocol/status';
import { pulse, spin } from './animation';
import { Elapsed } from './Elapsed';
import styles from './StatusMark.module.css';

/** The icons, on a 12 by 12 grid. Each status has its own shape, so that colour is never the only sign. */
const SHAPES: Record<Exclude<Status, 'idle'>, ReactNode> = {
  permission: (
    <>
      <circle cx="6" cy="6" r="5.5" className={styles.filled} />
      <path d="M6 3.3v2.9M6 8.7v.01" className={styles.cutOut} />
    </>
  ),
  error: <path d="m2.8 2.8 6.4 6.4m0-6.4L2.8 9.2" />,
  unknown: <path d="M3.7 3.9C3.9 1.2 8.4 1.3 8.4 4 8.4 5.6 6 5.5 6 7.2M6 10v.01" />,
  working: (
    <>
      <circle cx="6" cy="6" r="4.4" opacity="0.3" />
      <path d="M6 1.6a4.4 4.4 0 0 1 0 8.8" />
    </>
  ),
  monitoring: <circle cx="6" cy="6" r="4" className={styles.filled} />,
  review: <path d="m2 6.5 2.8 2.8L10 3" />,
};

const ANIMATIONS: Partial<Record<Status, RefCallback<HTMLElement>>> = { permission: pulse, working: spin };

export const UNSEEN_LABEL = 'Unseen result';

interface Props {
  status: Pick<PaneStatus, 'status'> & Partial<Pick<PaneStatus, 'since' | 'reason' | 'unseen' | 'unheard'>>;
  /** Shows the status's name beside its dot. */
  labelled?: boolean;
  /** Shows the name and the age of every status, and the name of Idle too. */
  detailed?: boolean;
  /** Turns the animation off. */
  still?: boolean;
}

/**
 * A status, as it is drawn everywhere. Idle has no dot. An unseen result under a higher status adds Done's check mark.
 */
export function StatusMark({ status: shown, detailed, labelled = detailed, still }: Props) {
  const { status, reason, since, unseen, unheard } = shown;
  const label = statusLabel(shown);
  if (status === 'idle') return detailed && <span className={styles.idle}>{label}</span>;
  const timed = since !== undefined && !unheard && (detailed || status === 'working' || status === 'unknown');
  return (
    <span className={styles.mark} style={{ color: `var(--${status})` }} title={reason}>
      {hidesResult({ status, unseen }) && (
        <span
          className={`${styles.dot} ${styles.unseen}`}
          data-testid="unseen-mark"
          role="img"
          aria-label={UNSEEN_LABEL}
        >
          <svg viewBox="0 0 12 12" aria-hidden="true">
            {SHAPES.review}
          </svg>
        </span>
      )}
      <span
        ref={still ? undefined : ANIMATIONS[status]}
        className={styles.dot}
        data-testid="status-dot"
        data-status={status}
        role="img"
        aria-label={label}
        aria-hidden={labelled}
      >
        <svg viewBox="0 0 12 12" aria-hidden="true">
          {SHAPES[status]}
        </svg>
      </span>
      {labelled && (
        <span>
          {label}
          {timed && (status === 'unknown' ? ' for ' : ' ')}
          {timed && <Elapsed since={since} />}
        </span>
      )}
    </span>
  );
}
