// The checkbox beside a prompt that adds the note about undos to it. The phone's page uses it too.
import { useState } from 'react';
import { canCarryUndoNote } from '../../../protocol/undo-wording';
import styles from './Undo.module.css';

export interface UndoNoteChoice {
  /** Null when there is nothing to tell, or the prompt cannot carry it. */
  note: string | null;
  /** The parameter for sending the prompt. */
  undo_note: boolean;
  choose(isWanted: boolean): void;
}

export function useUndoNoteChoice(waiting: string | null, prompt: string): UndoNoteChoice {
  const [declined, setDeclined] = useState<string | null>(null);
  if (declined && !waiting) setDeclined(null);
  const note = canCarryUndoNote(prompt) ? waiting : null;
  return {
    note,
    undo_note: !note || note !== declined,
    choose: (isWanted) => setDeclined(isWanted ? null : note),
  };
}

export function UndoNoteOption({ choice, className = '' }: { choice: UndoNoteChoice; className?: string }) {
  const [isShown, setShown] = useState(false);
  if (!choice.note) return null;
  return (
    <div className={`${styles.note} ${className}`}>
      <label>
        <input type="checkbox" checked={choice.undo_note} onChange={({ target }) => choice.choose(target.checked)} />
        Tell the agent what I undid
      </label>
      <button type="button" aria-expanded={isShown} onClick={() => setShown(!isShown)}>
        {isShown ? 'Hide the note' : 'Show the note'}
      </button>
      {isShown && <p>{choice.note}</p>}
    </div>
  );
}
