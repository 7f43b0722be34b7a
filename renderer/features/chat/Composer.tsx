import { X } from 'lucide-react';
import { type KeyboardEvent, type RefObject, useLayoutEffect, useState } from 'react';
import { useStore } from 'zustand';
import type { ChatState } from '../../../protocol/chat';
import { Button, IconButton } from '../../ui/Button';
import { Spinner } from '../../ui/Spinner';
import { useMachine } from '../machine/context';
import { UndoNoteOption } from '../undo/UndoNoteOption';
import { useUndoNote } from '../undo/useUndoNote';
import { Subagents, Tasks } from './Activity';
import styles from './Composer.module.css';
import type { ChatModel } from './model';
import { OptionMenu } from './OptionMenu';
import { Picture } from './Picture';
import { Queue } from './Queue';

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

interface Props {
  ref: RefObject<HTMLTextAreaElement | null>;
  chat: ChatModel;
  label: string;
  state: ChatState | null;
}

export function Composer({ ref, chat: { paneId: pane_id, draft }, label, state }: Props) {
  const machine = useMachine();
  const { prompt, uploading, problem } = useStore(draft.store);
  const [listsTasks, setListsTasks] = useState(false);
  const { busy = false, queue = [], todos = [], subagents = [], options } = state ?? {};
  const isWorking = busy || subagents.length > 0;
  const hasPrompt = prompt.text.trim() !== '' || prompt.images.length > 0;
  const undoNote = useUndoNote(pane_id, prompt.text);
  const submit = () => draft.submit(undoNote.undo_note);

  // Puts the caret at the end of a restored draft.
  useLayoutEffect(() => {
    ref.current?.setSelectionRange(ref.current.value.length, ref.current.value.length);
  }, [ref]);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing || event.keyCode === IME_KEY_CODE)
      return;
    event.preventDefault();
    submit();
  }

  return (
    <div className={styles.composer} data-testid="composer">
      {subagents.length > 0 && <Subagents subagents={subagents} />}
      {listsTasks && todos.length > 0 && <Tasks todos={todos} />}
      {queue.length > 0 && <Queue paneId={pane_id} queue={queue} draft={draft} />}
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
          onChange={({ target }) => draft.change({ text: target.value })}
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
          <OptionMenu
            name="Model"
            options={options?.models ?? []}
            value={options?.model ?? null}
            fallback={label}
            onChange={(model) => machine.act('chat.configure', { pane_id, model })}
          />
          <OptionMenu
            name="Permissions"
            options={options?.modes ?? []}
            value={options?.mode ?? null}
            onChange={(mode) => machine.act('chat.configure', { pane_id, mode })}
          />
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
        {isWorking && (
          <Button title="Interrupt (Esc)" onClick={() => machine.act('chat.interrupt', { pane_id })}>
            Interrupt
          </Button>
        )}
        {(hasPrompt || !isWorking) && (
          <Button variant={hasPrompt ? 'primary' : 'outline'} disabled={!hasPrompt} onClick={submit}>
            {busy ? 'Queue' : 'Send'}
          </Button>
        )}
      </div>
    </div>
  );
}
