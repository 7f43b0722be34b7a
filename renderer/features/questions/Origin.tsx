// Shows who asks a question, from where and why. Every view of a question uses these components.
import { Folder, GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import { askerName, notesOf } from '../../../protocol/names';
import type { Asking, QuestionOrigin } from '../../../protocol/questions';
import { asDetail } from '../../../protocol/text';
import { tildePath } from '../machine/names';
import styles from './Origin.module.css';

interface OriginProps {
  origin: QuestionOrigin;
  /** The user's home folder, where that is known. */
  home?: string;
  /** Cuts a long branch or path instead of wrapping it, so that the question stays in view. */
  compact?: boolean;
}

const shown = (folder: string, home: string | undefined) => asDetail(home ? tildePath(folder, home) : folder);

export function OriginLine({ origin, home, compact }: OriginProps) {
  const name = askerName(origin);
  return (
    <div className={styles.origin} data-compact={compact} data-testid="origin">
      {name && <b>{name}</b>}
      <Place origin={origin} home={home} />
    </div>
  );
}

/** The branch and the folder, for a view that names the asker elsewhere. `children` end the line. */
export function PlaceLine({ origin, home, children }: Omit<OriginProps, 'compact'> & { children: ReactNode }) {
  return (
    <div className={styles.origin} data-compact="true">
      <Place origin={origin} home={home} />
      {children}
    </div>
  );
}

function Place({ origin: { cwd, branch }, home }: OriginProps) {
  return (
    <>
      {branch && (
        <span title={branch}>
          <GitBranch role="img" aria-label="on branch" />
          <bdi className={styles.branch}>{branch}</bdi>
        </span>
      )}
      {cwd && (
        <span className={styles.place} title={asDetail(cwd)}>
          <Folder role="img" aria-label="in folder" />
          <span className={styles.folder}>
            <bdi>{shown(cwd, home)}</bdi>
          </span>
        </span>
      )}
    </>
  );
}

interface NotesProps {
  asking: Pick<Asking, 'reason' | 'runs_in'>;
  home?: string;
}

/** The agent's reason, and the folder that its command would run in. */
export function Notes({ asking, home }: NotesProps) {
  const { runs_in } = asking;
  return notesOf({ ...asking, runs_in: runs_in && home ? tildePath(runs_in, home) : runs_in }).map(([label, text]) => (
    <Note key={label} label={label} text={text} />
  ));
}

export function Note({ label, text }: { label: string; text: string }) {
  return (
    <p className={styles.note} data-note>
      <b>{label}:</b> <bdi>{text}</bdi>
    </p>
  );
}
