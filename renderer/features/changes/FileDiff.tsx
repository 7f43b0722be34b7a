import { Columns2, Info } from 'lucide-react';
import { type RefObject, useEffect, useMemo } from 'react';
import type { ChangesView, ListedFile } from '../../../protocol/changes';
import type { UndoTarget } from '../../../protocol/undo';
import { IconButton } from '../../ui/Button';
import { ChangedLines } from '../../ui/Git';
import { spelledOut } from '../../ui/text';
import { useKeys } from '../../ui/useKeys';
import { UndoButton } from '../undo/UndoButton';
import styles from './Diff.module.css';
import { FileActions } from './FileActions';
import { FilterNote } from './FilterNote';
import { Images } from './Images';
import { Lines } from './Lines';
import { type Marks, useIsLooking } from './marks';
import { notesOn } from './notes';
import { parsePatch } from './patch';
import review from './Review.module.css';
import { type FileContent, useFileContent } from './useFileContent';
import { useLayout } from './useLayout';

interface Props {
  /** The element that scrolls. It stays mounted from one file to the next, and so keeps the keyboard focus. */
  ref: RefObject<HTMLElement | null>;
  workspaceId: string;
  changes: ChangesView;
  file: ListedFile | undefined;
  marks: Marks;
  refreshes: number;
}

type LoaderProps = Props & { file: ListedFile; isSplit: boolean };

const fullPathOf = ({ root }: ChangesView, { path }: ListedFile) => `${root}/${path}`;

/** A file that is listed only for its comments has no version. */
const undoableOf = ({ turn, running }: ChangesView, { path, version }: ListedFile): UndoTarget | null =>
  turn && version && !running ? { turn, path } : null;

export function FileDiff({ file, ...props }: Props) {
  const { ref, workspaceId, changes, marks } = props;
  useEffect(() => {
    // Take the focus only if the surrounding page has it, because the first changes may appear while the user is typing
    // elsewhere.
    if (document.activeElement?.contains(ref.current)) ref.current?.focus();
  }, [ref]);

  const { isSplit, toggle } = useLayout(ref);
  const undoable = file && undoableOf(changes, file);
  useKeys({ s: toggle });

  return (
    <div className={styles.file}>
      <header className={styles.header}>
        {file && (
          <>
            <h2 className="truncate" title={spelledOut(file.path)}>
              <bdi dir="ltr">{spelledOut(file.path)}</bdi>
            </h2>
            <span className={styles.optional}>
              <ChangedLines git={file} />
            </span>
            <span className={styles.actions}>
              {undoable && <UndoButton workspaceId={workspaceId} target={undoable} shortcut="Shift+U" />}
              {file.version && (
                <label className={styles.viewed} title="Viewed (V)">
                  <input
                    type="checkbox"
                    aria-keyshortcuts="V"
                    disabled={!marks.canTick}
                    checked={marks.isViewed(file)}
                    onChange={({ target }) => marks.setViewed(file, target.checked)}
                  />
                  Viewed
                </label>
              )}
              <IconButton
                icon={Columns2}
                label="Side by side"
                className={styles.optional}
                aria-keyshortcuts="S"
                aria-pressed={isSplit}
                onClick={toggle}
              />
              <FileActions
                file={{ workspace_id: workspaceId, path: fullPathOf(changes, file) }}
                isDeleted={file.change === 'deleted'}
              />
            </span>
          </>
        )}
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and its lines are walked with the keys. */}
      <section ref={ref} className={styles.scroller} aria-label="Diff" tabIndex={0}>
        {file ? (
          <Loader key={changes.turn ?? changes.scope} file={file} isSplit={isSplit} {...props} />
        ) : (
          <p className={review.waiting}>No file matches the filter.</p>
        )}
      </section>
    </div>
  );
}

function Loader(props: LoaderProps) {
  const result = useFileContent(props.workspaceId, props.changes, props.file, props.refreshes);
  if (!result) return <output className={review.waiting}>Reading the file…</output>;
  if ('value' in result) return <Contents key={props.file.path} content={result.value} {...props} />;
  return (
    <p className={review.waiting} role="alert">
      Could not read it: {spelledOut(result.problem)}. Press R to try again.
    </p>
  );
}

function Contents({
  ref,
  workspaceId,
  changes,
  file,
  marks,
  isSplit,
  content,
}: LoaderProps & { content: FileContent }) {
  const { patch, oldText, images, isCurrent } = content;
  const parsed = useMemo(() => parsePatch(patch.hunks, patch.cut ? null : oldText), [patch.hunks, oldText]);

  // A file whose filter cannot run has a note in place of its diff.
  const isOnShow = useIsLooking() && isCurrent && file.kind !== 'unfiltered';
  useEffect(() => {
    if (isOnShow) marks.markSeen(file);
  }, [isOnShow, file.version, file.unseen]);

  const hasTwoSides = file.change !== 'added' && file.change !== 'deleted';
  return (
    <Lines
      scroller={ref}
      workspaceId={workspaceId}
      path={file.path}
      fullPath={fullPathOf(changes, file)}
      turn={changes.turn ?? undefined}
      patch={parsed}
      isSplit={isSplit && hasTwoSides}
      undoable={undoableOf(changes, file)}
      hasOwnHunks={hasTwoSides && file.kind === 'text' && file.change !== 'retyped'}
    >
      {file.kind === 'unfiltered' && <FilterNote workspaceId={workspaceId} changes={changes} />}
      {notesOn(file, patch, parsed).map((note) => (
        <p key={note} className={styles.note}>
          <Info />
          {note}
        </p>
      ))}
      {images && <Images file={file} images={images} />}
    </Lines>
  );
}
