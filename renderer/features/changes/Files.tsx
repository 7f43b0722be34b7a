// The list of files beside the diff of the chosen one.
import { Search } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import type { ChangesView, ListedFile } from '../../../protocol/changes';
import { countsOf, plainFile } from '../../../protocol/changes-files';
import { Button } from '../../ui/Button';
import { ChangedLines } from '../../ui/Git';
import { counted } from '../../ui/text';
import { useKeys } from '../../ui/useKeys';
import { useMachine } from '../machine/context';
import { useComments } from './comments';
import { FileDiff } from './FileDiff';
import { FileList } from './FileList';
import styles from './Files.module.css';
import { type Marks, useMarks } from './marks';
import { lastShownAmong, rememberShown } from './recent-files';

const unchangedFile = (path: string): ListedFile => ({ ...plainFile(path), version: '', unseen: false });

interface Props {
  workspaceId: string;
  changes: ChangesView | null;
  refreshes: number;
  /** Drawn below the list of files, and above the diff. */
  turns?: ReactNode;
  header?: ReactNode;
  /** Stands in for the diff while there is no file. */
  empty: ReactNode;
}

export function Files({ workspaceId, changes, refreshes, turns, header, empty }: Props) {
  const machine = useMachine();
  const comments = useComments(workspaceId);
  const marks = useMarks(workspaceId, changes, refreshes);
  const [filter, setFilter] = useState('');
  const [picked, setChosen] = useState<string>();
  const filterField = useRef<HTMLInputElement>(null);
  const diff = useRef<HTMLElement>(null);

  const all = useMemo(() => {
    if (!changes) return [];
    // A file that no longer differs stays listed while it has comments, so that no comment is sent without being
    // visible.
    const others = new Set(comments.map(({ path }) => path));
    for (const { path } of changes.files) others.delete(path);
    return [...changes.files, ...[...others].map(unchangedFile)];
  }, [changes, comments]);
  const files = useMemo(() => {
    const words = filter.toLowerCase().split(/\s+/);
    return all.filter(({ path }) => words.every((word) => path.toLowerCase().includes(word)));
  }, [all, filter]);
  const chosen = picked ?? lastShownAmong(machine, workspaceId, all);

  // Another view opens on one of its own files, and not on one that is listed only for its comments.
  const view = changes && (changes.turn ?? changes.scope);
  const [shownView, setShownView] = useState(view);
  const isNewView = view !== shownView && !!changes?.files.length;
  const index = Math.max(
    0,
    files.findIndex(({ path, version }) => path === chosen && !(isNewView && !version)),
  );
  const file = files[index];

  // Also remembers a file that was shown by default. Otherwise a new file above it would replace it while the user
  // reads.
  useEffect(() => {
    setShownView(view);
    if (!file) return;
    setChosen(file.path);
    rememberShown(machine, workspaceId, file.path);
  }, [workspaceId, file, view]);

  function toggleViewed(): void {
    if (!file?.version || !marks.canTick) return;
    const wasViewed = marks.isViewed(file);
    marks.setViewed(file, !wasViewed);
    const next = [...files.slice(index + 1), ...files.slice(0, index)].find(
      (one) => one.version && !marks.isViewed(one),
    );
    if (next && !wasViewed) setChosen(next.path);
  }

  const focusDiff = () => diff.current?.focus();
  const step = (by: number) => setChosen(files[index + by]?.path ?? chosen);
  useKeys({
    n: () => step(1),
    p: () => step(-1),
    ArrowRight: () => step(1),
    ArrowLeft: () => step(-1),
    '/': () => filterField.current?.select(),
    v: ({ repeat, shiftKey }) => !repeat && (shiftKey ? marks.markAllSeen() : toggleViewed()),
  });

  function onListKey(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing || event.ctrlKey || event.metaKey) return;
    if (event.key === 'ArrowDown' || event.key === 'ArrowUp') step(event.key === 'ArrowDown' ? 1 : -1);
    else if (event.key === 'Enter' || event.key === 'Escape') focusDiff();
    else return;
    if (event.key === 'Escape') setFilter('');
    event.preventDefault();
  }

  const hasFiles = changes !== null && all.length > 0;
  if (!hasFiles && !turns) return empty;
  return (
    <div className={styles.files}>
      <div className={styles.side}>
        <label className={styles.filter}>
          <Search />
          <input
            ref={filterField}
            aria-label="Filter files"
            placeholder="Filter files"
            spellCheck={false}
            value={filter}
            onChange={({ target }) => setFilter(target.value)}
            onKeyDown={onListKey}
          />
          <kbd aria-hidden>/</kbd>
        </label>
        {file && <FileList {...{ files, index, comments, marks }} choose={setChosen} onKeyDown={onListKey} />}
        <div className={styles.totals}>{hasFiles && <Totals changes={changes} marks={marks} />}</div>
        {turns}
      </div>
      <div className={styles.main}>
        {header}
        {hasFiles ? <FileDiff ref={diff} {...{ workspaceId, changes, file, marks, refreshes }} /> : empty}
      </div>
    </div>
  );
}

function Totals({ changes: { files, omitted }, marks }: { changes: ChangesView; marks: Marks }) {
  const viewed = files.filter(marks.isViewed).length;
  const unseen = files.filter(marks.isUnseen).length;
  return (
    <>
      {unseen > 0 && files.length > 1 && (
        <p>
          <span className={`${styles.unseen} truncate`}>{unseen.toLocaleString('en')} not seen</span>
          <Button
            variant="quiet"
            aria-keyshortcuts="Shift+V"
            title="Mark all as seen (Shift+V)"
            onClick={marks.markAllSeen}
          >
            Mark all seen
          </Button>
        </p>
      )}
      <p>
        <span>
          {counted(files.length, 'file')}
          {omitted > 0 && `, and ${omitted.toLocaleString('en')} more that are not listed`}
          {viewed > 0 && `, ${viewed.toLocaleString('en')} viewed`}
        </span>
        <ChangedLines git={countsOf(files)} />
      </p>
    </>
  );
}
