import { Folder, History } from 'lucide-react';
import { type KeyboardEvent, useId, useRef, useState } from 'react';
import { Button } from '../../ui/Button';
import form from '../../ui/form.module.css';
import { useMachine, useView } from '../machine/context';
import { folderName, tildePath } from '../machine/names';
import { useLookup } from '../machine/useLookup';
import styles from './FolderField.module.css';

interface Props {
  path: string;
  /** Shown while there is nothing to suggest. */
  hint: string;
  onChange(path: string): void;
}

const NONE = -1;
const scrollIntoView = (element: HTMLElement | null) => void element?.scrollIntoView({ block: 'nearest' });

export function FolderField({ path, hint, onChange }: Props) {
  const machine = useMachine();
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  const home = useView((view) => view.host.user_home);
  const [highlighted, setHighlighted] = useState(NONE);
  const suggestions = (useLookup('folder.suggest', { typed: path })?.paths ?? [])
    .map((suggestion) => tildePath(suggestion, home))
    .filter((suggestion) => suggestion !== tildePath(path, home));

  function change(next: string) {
    setHighlighted(NONE);
    onChange(next);
    input.current?.focus();
  }

  /**
   * A recent project is accepted as it is. A path completion gets a trailing slash, so that the user can continue into
   * the folder as in a shell.
   */
  const accept = (suggestion: string) => change(path ? suggestion.replace(/[\\/]?$/, '/') : suggestion);

  async function browse() {
    const picked = (await machine.act('folder.pick', {}))?.path;
    if (picked) change(tildePath(picked, home));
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
    <div className={form.field}>
      <label className={form.label} htmlFor={id}>
        Folder
      </label>
      <div className={styles.row}>
        <input
          ref={input}
          id={id}
          className={form.input}
          role="combobox"
          aria-autocomplete="list"
          aria-expanded={suggestions.length > 0}
          aria-controls={`${id}-list`}
          aria-activedescendant={suggestions[highlighted] && `${id}-${highlighted}`}
          placeholder="~/code/project"
          // biome-ignore lint/a11y/noAutofocus: the form is all there is on screen, and starts here
          autoFocus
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
              {path ? <Folder /> : <History />}
              <span className="truncate">{folderName(suggestion)}</span>
            </button>
          ))}
        </div>
      ) : (
        <p className={styles.hint}>{hint}</p>
      )}
    </div>
  );
}
