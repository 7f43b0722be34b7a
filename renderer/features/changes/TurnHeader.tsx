// What stands above a turn's diff: its prompt, who did it and when, what to beware of, and its undo.
import { isNotable } from '../../../protocol/changes-files';
import { shortDuration } from '../../../protocol/text';
import type { SkippedPath, TurnListing } from '../../../protocol/turns';
import { spelledOut } from '../../ui/text';
import { useKeys } from '../../ui/useKeys';
import { shownTime } from '../machine/names';
import { UndoButton, useUndoToggle } from '../undo/UndoButton';
import styles from './Turns.module.css';
import { marksOf, promptOf, skippedLine } from './turn-marks';

export function TurnHeader({ workspaceId, turn }: { workspaceId: string; turn: TurnListing }) {
  const { started_at, ended_at } = turn;
  const target = { turn: turn.turn };
  const canUndo = ended_at !== null && turn.files > 0;
  const toggleUndo = useUndoToggle(workspaceId);
  useKeys({ z: ({ repeat }) => canUndo && !repeat && toggleUndo(target) });

  return (
    <section className={styles.header} aria-label={`Turn ${turn.turn}`}>
      <div className={styles.top}>
        <p className="truncate">
          <b>Turn {turn.turn}</b>
          {turn.agent} · {shownTime(started_at)} ·{' '}
          {ended_at === null ? 'working' : `took ${shortDuration(ended_at - started_at)}`}
        </p>
        {canUndo && <UndoButton workspaceId={workspaceId} target={target} shortcut="Z" />}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long prompt scrolls. */}
      <div className={styles.details} tabIndex={0}>
        {marksOf(turn).map(
          ({ icon: Icon, label, explanation }) =>
            explanation && (
              <p key={label} className={styles.caution}>
                <Icon />
                <span>
                  <b>{label}.</b> {explanation}
                </span>
              </p>
            ),
        )}
        <p className={styles.whole} dir="auto">
          {promptOf(turn)}
        </p>
        <Skipped skipped={turn.skipped} more={turn.more_skipped} />
      </div>
    </section>
  );
}

/** Names what a diff between two snapshots leaves out. */
function Skipped({ skipped, more = 0 }: { skipped: SkippedPath[]; more?: number }) {
  const notable = skipped.find(isNotable);
  const first = notable ?? skipped[0];
  if (!first) return null;
  const others = skipped.length + more - 1;
  return (
    <details className={styles.skipped} data-notable={!!notable}>
      <summary>
        Not in this diff: <bdi dir="ltr">{spelledOut(first.path)}</bdi>
        {others > 0 && ` and ${others.toLocaleString('en')} more`}
      </summary>
      <ul>
        {skipped.map((one) => (
          <li key={one.path + one.reason}>{skippedLine(one)}</li>
        ))}
        {more > 0 && <li>and {more.toLocaleString('en')} more</li>}
      </ul>
    </details>
  );
}

/** For the view of what is new, which has no header of its own. */
export function SkippedNote({ skipped }: { skipped: SkippedPath[] }) {
  return (
    skipped.length > 0 && (
      <div className={`${styles.header} ${styles.details}`}>
        <Skipped skipped={skipped} />
      </div>
    )
  );
}
