import { useVirtualizer } from '@tanstack/react-virtual';
import { Check, MessageSquare } from 'lucide-react';
import { type KeyboardEvent, useEffect, useId, useRef } from 'react';
import type { LineComment, ListedFile } from '../../../protocol/changes';
import { countsOf } from '../../../protocol/changes-files';
import { ChangedLines } from '../../ui/Git';
import { counted, spelledOut } from '../../ui/text';
import { keepRendered } from '../../ui/virtual-range';
import { isWritten } from './comments';
import styles from './Files.module.css';
import type { Marks } from './marks';

const ROW_HEIGHT = 28;

const LABELS = {
  added: 'Added',
  deleted: 'Deleted',
  modified: 'Modified',
  renamed: 'Renamed',
  retyped: 'Type changed',
};

interface Props {
  files: ListedFile[];
  marks: Marks;
  index: number;
  comments: LineComment[];
  choose(path: string): void;
  onKeyDown(event: KeyboardEvent): void;
}

export function FileList({ files, index, comments, marks, choose, onKeyDown }: Props) {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: files.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
    rangeExtractor: keepRendered(index),
  });
  useEffect(() => rows.scrollToIndex(index), [rows, index]);

  return (
    <div
      ref={scroller}
      className={styles.list}
      role="listbox"
      tabIndex={0}
      aria-label="Changed files"
      aria-activedescendant={`${id}-${index}`}
      onKeyDown={onKeyDown}
    >
      <div className={styles.rows} style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map((row) => {
          const file = files[row.index] as ListedFile;
          return (
            // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the list has the focus and the keys.
            <div
              key={row.key}
              id={`${id}-${row.index}`}
              className={styles.row}
              style={{ top: row.start, height: ROW_HEIGHT }}
              role="option"
              aria-selected={row.index === index}
              aria-posinset={row.index + 1}
              aria-setsize={files.length}
              title={spelledOut(file.path)}
              onClick={() => choose(file.path)}
            >
              <FileRow
                file={file}
                marks={marks}
                comments={comments.filter((one) => one.path === file.path && isWritten(one)).length}
              />
            </div>
          );
        })}
      </div>
    </div>
  );
}

function FileRow({ file, marks, comments }: { file: ListedFile; marks: Marks; comments: number }) {
  const path = spelledOut(file.path);
  const slash = path.lastIndexOf('/');
  // A file without a version is listed only for its comments.
  const label = file.conflicted ? 'Conflict' : file.version ? LABELS[file.change] : 'Unchanged';
  const isViewed = marks.isViewed(file);
  return (
    <>
      {marks.isUnseen(file) && <span className={styles.dot} role="img" aria-label="Not seen" />}
      <span className={styles.change} data-change={label} role="img" aria-label={label}>
        {file.version && label[0]}
      </span>
      <span className={`${styles.name} truncate`} data-viewed={isViewed}>
        <bdi dir="ltr">{path.slice(slash + 1)}</bdi> <bdi dir="ltr">{path.slice(0, Math.max(0, slash))}</bdi>
      </span>
      {comments > 0 && (
        <span className={styles.commented} role="img" aria-label={counted(comments, 'comment')}>
          <MessageSquare />
          {comments}
        </span>
      )}
      {isViewed ? (
        <span className={styles.ticked} role="img" aria-label="Viewed">
          <Check />
        </span>
      ) : (
        <ChangedLines git={countsOf([file])} />
      )}
    </>
  );
}
