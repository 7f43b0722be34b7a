import { X } from 'lucide-react';
import { type KeyboardEvent, type RefObject, type SyntheticEvent, useId, useLayoutEffect, useState } from 'react';
import { useStore } from 'zustand';
import type { ChatState } from '../../../protocol/chat';
import { commandIn } from '../../../protocol/prompt-syntax';
import { Button, IconButton } from '../../ui/Button';
import { Spinner } from '../../ui/Spinner';
import { MOD } from '../../ui/useKeys';
import { useMachine } from '../machine/context';
import { UndoNoteOption } from '../undo/UndoNoteOption';
import { useUndoNote } from '../undo/useUndoNote';
import { Subagents, Tasks } from './Activity';
import styles from './Composer.module.css';
import { ComposerOptions } from './ComposerOptions';
import { ContextFill } from './ContextFill';
import type { ChatModel } from './model';
import { Picture } from './Picture';
import { Queue } from './Queue';
import { recalled } from './recall';
import { fieldAttributes, SuggestionList } from './SuggestionList';
import { useSuggestions } from './useSuggestions';

/**
 * The `keyCode` of a key that an input method (IME) has handled. Safari ends a composition before it reports the Enter
 * that confirmed it, so only this code tells that Enter from one that should send the message.
 */
const IME_KEY_CODE = 229;
/**
 * The text field is sized from a hidden copy of its text. Only this many characters are copied, which is more than
 * enough to fill the field at its greatest height.
 */
const SIZING_CHARS = 5000;
const RECALL_STEPS: Record<string, 1 | -1> = { ArrowUp: 1, ArrowDown: -1 };

interface Props {
  ref: RefObject<HTMLTextAreaElement | null>;
  chat: ChatModel;
  label: string;
  state: ChatState | null;
}

export function Composer({ ref, chat: { paneId: pane_id, draft, store }, label, state }: Props) {
  const machine = useMachine();
  const { prompt, uploading, problem } = useStore(draft.store);
  const [listsTasks, setListsTasks] = useState(false);
  const { busy = false, queue = [], todos = [], subagents = [], options } = state ?? {};
  const isWorking = busy || subagents.length > 0;
  const hasPrompt = prompt.text.trim() !== '' || prompt.images.length > 0;
  const undoNote = useUndoNote(pane_id, prompt.text);
  const hasItems = useStore(store, ({ items }) => items.length > 0);
  const takesSteering = busy && !!options?.can_steer;
  const canSteer = takesSteering && !commandIn(prompt.text);
  const submit = (steer = false) => draft.submit({ undo_note: undoNote.undo_note, steer });
  const [caret, setCaret] = useState<number | null>(null);
  // A recalled prompt opens no list, which would take the next Up for itself.
  const [recalledText, setRecalledText] = useState('');
  const listId = useId();
  const suggestions = useSuggestions({
    ...{ paneId: pane_id, field: ref, text: prompt.text, commands: options?.commands ?? [], submit },
    caret: prompt.text === recalledText ? null : caret,
  });

  // Puts the caret at the end of a restored draft.
  useLayoutEffect(() => {
    ref.current?.setSelectionRange(ref.current.value.length, ref.current.value.length);
  }, [ref]);

  function recall(step: 1 | -1, { selectionStart, selectionEnd }: HTMLTextAreaElement): boolean {
    const text =
      selectionStart === selectionEnd ? recalled(store.getState().items, prompt.text, selectionStart, step) : null;
    if (text === null) return false;
    setRecalledText(text);
    draft.change({ text });
    return true;
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
    if (shiftKey || event.nativeEvent.isComposing || event.keyCode === IME_KEY_CODE) return;
    const step = ctrlKey || metaKey || altKey ? undefined : RECALL_STEPS[key];
    if (suggestions.takeKey(event) || (step && recall(step, event.currentTarget))) event.preventDefault();
    else if (key === 'Enter') {
      event.preventDefault();
      submit(canSteer && (ctrlKey || metaKey));
    }
  }

  const followCaret = ({ currentTarget: { selectionStart, selectionEnd } }: SyntheticEvent<HTMLTextAreaElement>) =>
    setCaret(selectionStart === selectionEnd ? selectionStart : null);

  return (
    <SuggestionList id={listId} suggestions={suggestions}>
      <div className={styles.composer} data-testid="composer">
        {subagents.length > 0 && <Subagents subagents={subagents} />}
        {listsTasks && todos.length > 0 && <Tasks todos={todos} />}
        {queue.length > 0 && <Queue paneId={pane_id} queue={queue} draft={draft} canSteer={takesSteering} />}
        {prompt.images.length + uploading > 0 && (
          <div className={styles.images}>
            {prompt.images.map((image, index) => (
              <div key={image.id} className={styles.image}>
                <Picture paneId={pane_id} image={image} label={`Image ${index + 1}`} />
                <IconButton
                  icon={X}
                  label={`Remove image ${index + 1}`}
                  onClick={() => draft.change({ images: prompt.images.filter((other) => other !== image) })}
                />
              </div>
            ))}
            {uploading > 0 && <Spinner />}
          </div>
        )}
        <UndoNoteOption choice={undoNote} className={styles.undoNote} />
        <div className={styles.field} data-value={prompt.text.slice(0, SIZING_CHARS)}>
          <textarea
            ref={ref}
            rows={1}
            dir="auto"
            aria-label={`Message to ${label}`}
            placeholder={isWorking ? 'Add a follow-up…' : `Message ${label}…`}
            spellCheck={false}
            data-composer
            value={prompt.text}
            aria-autocomplete="list"
            {...fieldAttributes(listId, suggestions)}
            onChange={(event) => {
              setRecalledText('');
              followCaret(event);
              draft.change({ text: event.target.value });
            }}
            onSelect={followCaret}
            onFocus={followCaret}
            onBlur={() => setCaret(null)}
            onKeyDown={onKeyDown}
          />
        </div>
        {problem && (
          <div className={styles.problem} role="alert">
            <p>{problem}</p>
            <IconButton icon={X} label="Close message" onClick={() => draft.setProblem(null)} />
          </div>
        )}
        <div className={styles.foot}>
          <div className={styles.options}>
            <ComposerOptions paneId={pane_id} label={label} options={options} />
            {todos.length > 0 && (
              <Button
                variant="quiet"
                className={styles.tasks}
                aria-expanded={listsTasks}
                data-unfinished={todos.some(({ state }) => state !== 'done')}
                onClick={() => setListsTasks(!listsTasks)}
              >
                Tasks {todos.filter(({ state }) => state === 'done').length}/{todos.length}
              </Button>
            )}
          </div>
          <ContextFill paneId={pane_id} canCompact={hasItems && !!options?.compact_prompt} />
          <div className={styles.buttons}>
            {isWorking && (
              <Button title="Interrupt (Esc)" onClick={() => machine.act('chat.interrupt', { pane_id })}>
                Interrupt
              </Button>
            )}
            {hasPrompt && canSteer && (
              <Button title={`Add this to the running turn (${MOD} Enter)`} onClick={() => submit(true)}>
                Steer
              </Button>
            )}
            {(hasPrompt || !isWorking) && (
              <Button variant={hasPrompt ? 'primary' : 'outline'} disabled={!hasPrompt} onClick={() => submit()}>
                {busy ? 'Queue' : 'Send'}
              </Button>
            )}
          </div>
        </div>
      </div>
    </SuggestionList>
  );
}
