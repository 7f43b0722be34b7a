// Suggests commands after `/` and files after `@`, and handles the keys that choose one.
import { type KeyboardEvent, type RefObject, useEffect, useMemo, useState } from 'react';
import type { SlashCommand } from '../../../protocol/chat';
import { messageOf } from '../../../protocol/errors';
import { useMachine } from '../machine/context';
import { commandSuggestions, fileSuggestion, type Suggestion, wordAt } from './completion';

const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

interface Options {
  paneId: string;
  field: RefObject<HTMLTextAreaElement | null>;
  text: string;
  /** Null while nothing is to be suggested. */
  caret: number | null;
  commands: SlashCommand[];
  /** Called for an Enter that has nothing to complete. */
  submit(): void;
}

/** The files that match `query`. Until they arrive, `found` has those of the query before, so the list does not flicker. */
function useFiles(pane_id: string, query: string | undefined) {
  const machine = useMachine();
  const [found, setFound] = useState<{ rows: Suggestion[]; note: string }>();
  const search = useMemo(() => {
    if (query === undefined) return null;
    return machine.client.call('chat.files', { pane_id, query }).then(
      (paths) => ({ rows: paths.map(fileSuggestion), note: 'No file matches.' }),
      (error) => ({ rows: [], note: messageOf(error) }),
    );
  }, [machine, pane_id, query]);
  useEffect(() => {
    let isCurrent = true;
    if (search) search.then((result) => isCurrent && setFound(result));
    else setFound(undefined);
    return () => {
      isCurrent = false;
    };
  }, [search]);
  return { found, search };
}

export function useSuggestions({ paneId, field, text, caret, commands, submit }: Options) {
  const typed = caret === null ? null : wordAt(text, Math.min(caret, text.length));
  /** Where the word starts whose list the user has closed. */
  const [dismissedAt, setDismissedAt] = useState<number>();
  if (dismissedAt !== undefined && caret !== null && dismissedAt !== typed?.start) setDismissedAt(undefined);
  const word = typed?.start === dismissedAt ? null : typed;
  const { found, search } = useFiles(paneId, word?.kind === 'file' ? word.query : undefined);
  const rows = word?.kind === 'command' ? commandSuggestions(commands, word.query) : (word && found?.rows) || [];
  const [moved, setMoved] = useState({ text, index: 0 });
  const selected = moved.text === text && moved.index < rows.length ? moved.index : 0;
  const select = (index: number) => setMoved({ text, index });

  function complete({ text: completed, isFolder }: Suggestion): void {
    if (!word || !field.current) return;
    const end = !isFolder && text[word.end] === ' ' ? word.end + 1 : word.end;
    field.current.setSelectionRange(word.start, end);
    // Unlike setting the value, this keeps the field's undo history and tells React.
    document.execCommand('insertText', false, isFolder ? completed.replace(/"$/, '') : `${completed} `);
  }

  /** Waits for the files of the word as it is now, since the user may type faster than they arrive. */
  async function choose(maySubmit: boolean): Promise<void> {
    const row = (search ? (await search).rows : rows)[selected];
    if (!word || field.current?.value !== text) return;
    if (maySubmit && (!row || row.text === text.slice(word.start, word.end))) submit();
    else if (row) complete(row);
  }

  /** Returns whether it has used the key. */
  function takeKey({ key, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
    if (!word || shiftKey || ctrlKey || metaKey || altKey) return false;
    if ((key === 'Enter' || key === 'Tab') && (rows.length > 0 || search)) void choose(key === 'Enter');
    else if (STEPS[key] && rows.length > 0) select((selected + STEPS[key] + rows.length) % rows.length);
    else return false;
    return true;
  }

  const note = word?.kind === 'file' && rows.length === 0 ? found?.note : undefined;
  const name = word?.kind === 'file' ? 'Files' : 'Commands';
  return { name, rows, note, selected, select, complete, takeKey, dismiss: () => setDismissedAt(word?.start) };
}

export type Suggestions = ReturnType<typeof useSuggestions>;
