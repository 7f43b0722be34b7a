import { type FormEvent, useEffect, useState } from 'react';
import type { PhoneAgent } from '../../../protocol/remote';
import { UndoNoteOption, useUndoNoteChoice } from '../../features/undo/UndoNoteOption';
import { draftKey, useDraft, useDrafts } from '../../ui/drafts';
import styles from './AgentScreen.module.css';
import { act, core } from './connection';
import shared from './Phone.module.css';
import { usePhone } from './state';

/** A prompt of this length fits in one request, whatever characters it holds. */
const MAX_PROMPT_CHARS = 100_000;

function useWaitingUndoNote(pane_id: string): string | null {
  const undoEvents = usePhone((phone) => phone.undoEvents);
  const [note, setNote] = useState<string | null>(null);
  useEffect(() => {
    core.call('undo.note', { pane_id }).then(setNote, () => setNote(null));
  }, [pane_id, undoEvents]);
  return note;
}

export function Composer({
  paneId,
  status: { status, unseen, unheard },
}: {
  paneId: string;
  status: PhoneAgent['status'];
}) {
  const drafts = useDrafts();
  const [draft, setDraft] = useDraft('prompt', paneId);
  const [sending, setSending] = useState(false);
  const undoNote = useUndoNoteChoice(useWaitingUndoNote(paneId), draft);

  async function send(event: FormEvent) {
    event.preventDefault();
    setSending(true);
    await drafts.send(draftKey('prompt', paneId), () =>
      act('pane.send', { target: paneId, text: draft, undo_note: undoNote.undo_note }),
    );
    setSending(false);
  }

  return (
    <form className={styles.composer} onSubmit={send}>
      <UndoNoteOption choice={undoNote} />
      <textarea
        className={shared.field}
        rows={2}
        dir="auto"
        aria-label="Prompt"
        placeholder="Send a prompt"
        maxLength={MAX_PROMPT_CHARS}
        readOnly={sending}
        value={draft}
        onChange={({ target }) => setDraft(target.value)}
      />
      <div className={styles.actions}>
        {status === 'working' && (
          <button type="button" className={shared.button} onClick={() => act('phone.interrupt', { pane_id: paneId })}>
            Interrupt
          </button>
        )}
        {(unseen || (status === 'unknown' && !unheard)) && (
          <button type="button" className={shared.button} onClick={() => act('status.seen', { target: paneId })}>
            Mark as seen
          </button>
        )}
        <button type="submit" className={shared.primary} disabled={sending || !draft.trim()}>
          Send
        </button>
      </div>
    </form>
  );
}
