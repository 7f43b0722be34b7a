import type { GitOperation, GitState } from '../../protocol/view';
import styles from './Git.module.css';
import { counted } from './text';

export const hasChanges = ({ added, removed, uncompared }: GitState): boolean => added + removed + uncompared > 0;

const OPERATIONS: Record<GitOperation, string> = {
  rebase: 'Rebasing',
  merge: 'Merging',
  'cherry-pick': 'Cherry-picking',
  revert: 'Reverting',
  bisect: 'Bisecting',
  am: 'Applying patches',
};

/** Such as "Rebasing, 2 conflicts". Empty while git is in the middle of nothing. */
export const operationLabel = ({ operation, conflicts }: GitState): string =>
  [operation && OPERATIONS[operation], conflicts > 0 && counted(conflicts, 'conflict')].filter(Boolean).join(', ');

export function Operation({ git }: { git: GitState | null }) {
  const label = git && operationLabel(git);
  return label ? <p className={`${styles.operation} truncate`}>{label}</p> : null;
}

export function Branch({ git: { branch, ahead, behind } }: { git: GitState }) {
  return (
    <>
      <span className="truncate">{branch}</span>
      {ahead > 0 && <span>↑{ahead}</span>}
      {behind > 0 && <span>↓{behind}</span>}
    </>
  );
}

type Counts = Pick<GitState, 'added' | 'removed'> & Partial<Pick<GitState, 'partial' | 'uncompared'>>;

export function ChangedLines({ git: { added, removed, partial, uncompared = 0 } }: { git: Counts }) {
  return (
    <span
      className={styles.lines}
      title={partial ? 'At least this many lines: there are too many files to count' : undefined}
    >
      {partial && <span>over</span>}
      {added > 0 && <span className={styles.added}>+{added}</span>}
      {removed > 0 && <span className={styles.removed}>-{removed}</span>}
      {uncompared > 0 && (
        <span title={`${counted(uncompared, 'file')} not compared, because a git filter could not be run`}>±?</span>
      )}
    </span>
  );
}
