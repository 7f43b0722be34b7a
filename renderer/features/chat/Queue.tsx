import { ArrowUp, CornerDownRight, Pencil, SendHorizontal, X } from 'lucide-react';
import type { ChatState, Prompt } from '../../../protocol/chat';
import { commandIn } from '../../../protocol/prompt-syntax';
import { asDetail } from '../../../protocol/text';
import { IconButton } from '../../ui/Button';
import { counted } from '../../ui/text';
import { offerUndo } from '../../ui/toasts';
import { useMachine } from '../machine/context';
import { focusActivePane } from '../navigation/visible-panes';
import styles from './ComposerBar.module.css';
import type { ComposerDraft } from './draft';

interface Props {
  paneId: string;
  queue: ChatState['queue'];
  draft: ComposerDraft;
  /** A turn is under way, and its agent can be steered. */
  canSteer: boolean;
}

export function Queue({ paneId, queue, draft, canSteer }: Props) {
  const machine = useMachine();
  /**
   * Takes a prompt out of the queue. Returns false if it has been sent meanwhile. After a lost connection it returns
   * true, because the core may have removed the prompt, and the text must not be lost.
   */
  async function take(prompt_id: string): Promise<boolean> {
    const result = await machine.act('chat.unqueue', { pane_id: paneId, prompt_id });
    focusActivePane();
    return result !== undefined || !machine.connection.isOpen;
  }

  // Removes a queued prompt. Undo puts the prompt in the composer, because back in the queue it could start a turn at
  // once.
  async function remove(id: string, prompt: Prompt): Promise<void> {
    if (await take(id)) offerUndo('Removed the follow-up', () => draft.restore(prompt));
  }

  return (
    <ul className={styles.bar} aria-label="Queued follow-ups">
      {queue.map(({ id, text, images, held }) => (
        <li key={id} className={styles.line}>
          <CornerDownRight />
          <span className="truncate">{asDetail(text)}</span>
          <span className={styles.note}>
            {held ? 'Not sent' : 'Queued'}
            {images.length > 0 && `, with ${counted(images.length, 'image')}`}
          </span>
          <span className={styles.actions}>
            {canSteer && !commandIn(text) && (
              <IconButton
                icon={ArrowUp}
                label="Steer with follow-up"
                onClick={() => machine.act('chat.send_queued', { pane_id: paneId, prompt_id: id, steer: true })}
              />
            )}
            {held && (
              <IconButton
                icon={SendHorizontal}
                label="Send follow-up"
                onClick={() => machine.act('chat.send_queued', { pane_id: paneId, prompt_id: id })}
              />
            )}
            <IconButton
              icon={Pencil}
              label="Edit follow-up"
              onClick={async () => (await take(id)) && draft.restore({ text, images })}
            />
            <IconButton icon={X} label="Remove follow-up" onClick={() => remove(id, { text, images })} />
          </span>
        </li>
      ))}
    </ul>
  );
}
