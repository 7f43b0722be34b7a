import { useEffect, useState } from 'react';
import { useMachine } from '../machine/context';
import { type UndoNoteChoice, useUndoNoteChoice } from './UndoNoteOption';

/** Whether `prompt` tells the pane's agent about undos. Draw it with `UndoNoteOption`, and send its `undo_note`. */
export function useUndoNote(paneId: string | undefined, prompt: string): UndoNoteChoice {
  const machine = useMachine();
  const [loaded, setLoaded] = useState<{ paneId: string; note: string | null }>();
  useEffect(() => {
    if (!paneId) return;
    const load = async () => {
      const note = await machine.client.call('undo.note', { pane_id: paneId }).catch(() => null);
      setLoaded({ paneId, note });
    };
    load();
    return machine.on('undo', load);
  }, [machine, paneId]);
  return useUndoNoteChoice(loaded && loaded.paneId === paneId ? loaded.note : null, prompt);
}
