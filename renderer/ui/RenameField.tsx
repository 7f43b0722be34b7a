import { type KeyboardEvent, useEffect, useRef } from 'react';
import { MAX_TITLE_CHARS } from '../../protocol/limits';
import styles from './RenameField.module.css';
import { useUi } from './state';

interface Props {
  label: string;
  name: string;
  /** An empty name asks for the automatic one. */
  onRename(name: string): void;
}

const stopRenaming = () => useUi.setState({ renaming: null });

/** Edits a name in place. Enter or leaving the field keeps the change, and Escape drops it. */
export function RenameField({ label, name, onRename }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const original = useRef(name).current;

  useEffect(() => {
    input.current?.focus();
    input.current?.select();
    // What is being renamed can close meanwhile, and then no blur comes.
    const target = useUi.getState().renaming;
    return () => {
      if (useUi.getState().renaming === target) stopRenaming();
    };
  }, []);

  function finish(value: string) {
    if (value !== original) onRename(value.trim());
    stopRenaming();
  }

  function onKeyDown(event: KeyboardEvent<HTMLInputElement>) {
    event.stopPropagation();
    if (event.nativeEvent.isComposing || !['Enter', 'Escape'].includes(event.key)) return;
    // The terminal gets the focus next, and must not get this key with it.
    event.preventDefault();
    if (event.key === 'Escape') event.currentTarget.value = original;
    event.currentTarget.blur();
  }

  return (
    <input
      ref={input}
      className={styles.field}
      aria-label={label}
      defaultValue={original}
      placeholder="Automatic"
      maxLength={MAX_TITLE_CHARS}
      spellCheck={false}
      onKeyDown={onKeyDown}
      onBlur={(event) => finish(event.currentTarget.value)}
    />
  );
}
