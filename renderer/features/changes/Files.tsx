// The list of files beside the diff of the chosen one.
import { Search } from 'lucide-react';
import { type KeyboardEvent, useEffect, useMemo, useRef, useState } from 'react';
import type { Changes } from '../../../protocol/changes';
import { countsOf, plainFile } from '../../../protocol/changes-files';
import { ChangedLines } from '../../ui/Git';
import { counted } from '../../ui/text';
import { useKeys } from '../../ui/useKeys';
import { useMachine } from '../machine/context';
import { perMachine } from '../machine/machine';
import { useComments } from './comments';
import { FileDiff } from './FileDiff';
import { FileList } from './FileList';
import styles from './Files.module.css';

/** The path of the file that was last shown, by workspace id. */
const lastChosenOf = perMachine(() => new Map<string, string>());

export function Files({ workspaceId, changes }: { workspaceId: string; changes: Changes }) {
  const machine = useMachine();
  const comments = useComments(workspaceId);
  const [filter, setFilter] = useState('');
  const [chosen, setChosen] = useState(lastChosenOf(machine).get(workspaceId));
  const filterField = useRef<HTMLInputElement>(null);
  const diff = useRef<HTMLElement>(null);

  const files = useMemo(() => {
    // A file that no longer differs stays listed while it has comments, so that no comment is sent without being
    // visible.
    const others = new Set(comments.map(({ path }) => path));
    for (const { path } of changes.files) others.delete(path);
    const words = filter.toLowerCase().split(/\s+/);
    return [...changes.files, ...[...others].map(plainFile)].filter(({ path }) =>
      words.every((word) => path.toLowerCase().includes(word)),
    );
  }, [changes, comments, filter]);
  const index = Math.max(
    0,
    files.findIndex(({ path }) => path === chosen),
  );
  const file = files[index];

  // Also remembers a file that was shown by default. Otherwise a new file above it would replace it while the user
  // reads.
  useEffect(() => {
    if (!file) return;
    setChosen(file.path);
    lastChosenOf(machine).set(workspaceId, file.path);
  }, [workspaceId, file]);

  const focusDiff = () => diff.current?.focus();
  const step = (by: number) => setChosen(files[index + by]?.path ?? chosen);
  useKeys({
    n: () => step(1),
    p: () => step(-1),
    ArrowRight: () => step(1),
    ArrowLeft: () => step(-1),
    '/': () => filterField.current?.select(),
  });

  function onListKey(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing || event.ctrlKey || event.metaKey) return;
    if (event.key === 'ArrowDown' || event.key === 'ArrowUp') step(event.key === 'ArrowDown' ? 1 : -1);
    else if (event.key === 'Enter' || event.key === 'Escape') focusDiff();
    else return;
    if (event.key === 'Escape') setFilter('');
    event.preventDefault();
  }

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
        {file && <FileList files={files} index={index} comments={comments} choose={setChosen} onKeyDown={onListKey} />}
        <p className={styles.total}>
          <span>
            {counted(changes.files.length, 'file')}
            {changes.omitted > 0 && `, and ${changes.omitted.toLocaleString('en')} more that are not listed`}
          </span>
          <ChangedLines git={countsOf(changes.files)} />
        </p>
      </div>
      <FileDiff ref={diff} workspaceId={workspaceId} changes={changes} file={file} />
    </div>
  );
}
