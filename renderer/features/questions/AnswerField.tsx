import type { KeyboardEvent } from 'react';
import { MAX_ANSWER_CHARS } from '../../../protocol/limits';
import styles from './Answers.module.css';
import { afterAnswer } from './press-guard';

interface Props {
  label: string;
  words: string;
  autoFocus?: boolean;
  onChange(words: string): void;
  onSend(): void;
}

/** The field for a typed answer. Enter sends it, and Shift+Enter begins a new line. */
export function AnswerField({ label, words, autoFocus, onChange, onSend }: Props) {
  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    if (event.repeat || !words.trim()) return;
    afterAnswer();
    onSend();
  }
  return (
    <div className={styles.words} data-words={words}>
      <textarea
        rows={1}
        dir="auto"
        aria-label={label}
        placeholder={label}
        maxLength={MAX_ANSWER_CHARS}
        // biome-ignore lint/a11y/noAutofocus: only when the user has just asked for the field.
        autoFocus={autoFocus}
        value={words}
        onChange={({ target }) => onChange(target.value)}
        onKeyDown={onKeyDown}
      />
    </div>
  );
}
