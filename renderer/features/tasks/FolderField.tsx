import { Folder, History } from 'lucide-react';
import { type KeyboardEvent, useId, useRef, useState } from 'react';
import type { Result } from '../../../protocol/methods';
import { Button } from '../../ui/Button';
import form from '../../ui/form.module.css';
import { useMachine, useView } from '../machine/context';
import { folderName, tildePath } from '../machine/names';
import { useLookup } from '../machine/useLookup';
import styles from './FolderField.module.css';

interface Props {
  path: string;
  folder: Result<'folder.inspect'> | undefined;
  onChange(path: string): void;
}

const NONE = -1;
const scrollIntoView = (element: HTMLElement | null) => void element?.scrollIntoView({ block: 'nearest' });

function describe(folder: Props['folder']): string {
  if (!folder) return 'A project’s folder, on the machine that runs Codemux.';
  if (!folder.exists) return 'There is no such folder.';
  if (folder.problem) return folder.problem;
  return folder.repository ? 'A git repository.' : 'Not a git repository.';
}

/** It suggests the recent projects, and once the user types, the folders that complete the path. */
export function FolderField({ path, folder, onChange }: Props) {
  const machine = useMachine();
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  const home = useView((view) => view.host.user_home);
  const [highlighted, setHighlighted] = useState(NONE);
  const [typed, setTyped] = useState('');
  const suggestions = (useLookup('folder.suggest', { typed })?.paths ?? [])
    .map((suggestion) => tildePath(suggestion, home))
    .filter((suggestion) => suggestion !== tildePath(path, home));

  function change(next: string, completes = true) {
    setTyped(completes ? next : '');
    setHighlighted(NONE);
    onChange(next);
    input.current?.focus();
  }

  /**
   * A recent project is accepted as it is. A path completion gets a trailing slash, so that the user can continue into
   * the folder as in a shell.
   */
  const accept = (suggestion: string) =>
    typed ? change(suggestion.replace(/[\\/]?$/, '/')) : change(suggestion, false);

  async function browse() {
    const picked = (await machine.act('folder.pick', {}))?.path;
    if (picked) change(tildePath(picked, home), false);
  }

  function onKeyDown(event: KeyboardEvent) {
    const chosen = suggestions[highlighted];
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'ArrowDown') setHighlighted(Math.min(highlighted + 1, suggestions.length - 1));
    else if (event.key === 'ArrowUp') setHighlighted(Math.max(highlighted - 1, NONE));
    else if (chosen && (event.key === 'Enter' || event.key === 'Tab')) accept(chosen);
    else return;
    event.preventDefault();
  }

  return (
    <div className={styles.field}>
      <div className={styles.row}>
        <input
          ref={input}
          aria-label="Folder"
          className={form.input}
          role="combobox"
          aria-autocomplete="list"
          aria-expanded={suggestions.length > 0}
          aria-controls={`${id}-list`}
          aria-activedescendant={suggestions[highlighted] && `${id}-${highlighted}`}
          placeholder="~/code/project"
          autoComplete="off"
          spellCheck={false}
          value={path}
          onChange={(event) => change(event.target.value)}
          onKeyDown={onKeyDown}
        />
        {machine.localBridge && (
          <Button large onClick={browse}>
            Browse…
          </Button>
        )}
      </div>
      {suggestions.length > 0 ? (
        <div id={`${id}-list`} className={styles.suggestions} role="listbox" aria-label="Suggestions" tabIndex={-1}>
          {suggestions.map((suggestion, index) => (
            <button
              key={suggestion}
              ref={index === highlighted ? scrollIntoView : undefined}
              id={`${id}-${index}`}
              type="button"
              role="option"
              tabIndex={-1}
              aria-selected={index === highlighted}
              title={suggestion}
              onClick={() => accept(suggestion)}
            >
              {typed ? <Folder /> : <History />}
              <span className="truncate">{folderName(suggestion)}</span>
            </button>
          ))}
        </div>
      ) : (
        <p className={styles.hint}>{describe(folder)}</p>
      )}
    </div>
  );
}
