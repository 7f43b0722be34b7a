import { type KeyboardEvent, useEffect, useRef } from 'react';
import { MAX_TITLE_CHARS } from '../../protocol/limits';
import { draftKey, useDrafts } from './drafts';
import styles from './RenameField.module.css';
import { useUi } from './state';
import { showToast } from './toasts';

interface Props {
  /** The id of the workspace, tab or pane that is being renamed. */
  id: string;
  label: string;
  name: string;
  /** An empty name restores the automatic name. Resolves to undefined if renaming fails. */
  onRename(name: string): Promise<unknown>;
}

const stopRenaming = () => useUi.setState({ renaming: null });

/**
 * Edits a name in place. Enter or leaving the field saves the change. Escape cancels it, and shows a toast that offers
 * to save it after all. A name that could not be saved reappears the next time that the field opens.
 */
export function RenameField({ id, label, name, onRename }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const original = useRef(name).current;
  const drafts = useDrafts();
  const key = draftKey('name', id);

  useEffect(() => {
    input.current?.focus();
    input.current?.select();
    // The workspace, tab or pane can close while it is being renamed, and then no blur event comes.
    const target = useUi.getState().renaming;
    return () => {
      if (useUi.getState().renaming === target) stopRenaming();
    };
  }, []);

  function finish(value: string) {
    if (value === original) drafts.set(key, '');
    else drafts.send(key, async () => (await onRename(value.trim())) !== undefined);
    stopRenaming();
  }

  function cancel(field: HTMLInputElement) {
    const typed = field.value.trim();
    field.value = original;
    if (typed && typed !== original)
      showToast(`Not renamed to “${typed}”`, { label: 'Rename', run: () => onRename(typed) });
  }

  function onKeyDown(event: KeyboardEvent<HTMLInputElement>) {
    event.stopPropagation();
    if (event.nativeEvent.isComposing || !['Enter', 'Escape'].includes(event.key)) return;
    // The terminal gets the focus next, and must not get this key with it.
    event.preventDefault();
    if (event.key === 'Escape') cancel(event.currentTarget);
    event.currentTarget.blur();
  }

  return (
    <input
      ref={input}
      className={styles.field}
      aria-label={label}
      defaultValue={drafts.get(key) ?? original}
      placeholder="Automatic"
      maxLength={MAX_TITLE_CHARS}
      spellCheck={false}
      onChange={({ target }) => drafts.set(key, target.value)}
      onKeyDown={onKeyDown}
      onBlur={(event) => finish(event.currentTarget.value)}
    />
  );
}
