import type { GitState } from '../../protocol/view';
import styles from './Git.module.css';

export const hasChanges = ({ added, removed }: GitState): boolean => added + removed > 0;

export function Branch({ git: { branch, ahead, behind } }: { git: GitState }) {
  return (
    <>
      <span className="truncate">{branch}</span>
      {ahead > 0 && <span>↑{ahead}</span>}
      {behind > 0 && <span>↓{behind}</span>}
    </>
  );
}

type Counts = Pick<GitState, 'added' | 'removed'> & { partial?: boolean };

export function ChangedLines({ git: { added, removed, partial } }: { git: Counts }) {
  return (
    <span
      className={styles.lines}
      title={partial ? 'At least this many lines: there are too many files to count' : undefined}
    >
      {partial && <span>over</span>}
      {added > 0 && <span className={styles.added}>+{added}</span>}
      {removed > 0 && <span className={styles.removed}>-{removed}</span>}
    </span>
  );
}
