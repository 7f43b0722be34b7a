import { Pencil, Trash2 } from 'lucide-react';
import { type KeyboardEvent, useEffect, useRef } from 'react';
import type { LineComment } from '../../../protocol/changes';
import { Button, IconButton } from '../../ui/Button';
import { placeName } from './anchors';
import styles from './Comment.module.css';

const MAX_COMMENT_CHARS = 100_000;

interface Props {
  comment: LineComment;
  /** True when the lines that the comment refers to are not in this diff. */
  unplaced: boolean;
  editing: boolean;
  edit(): void;
  done(): void;
  change(text: string): void;
  remove(): void;
}

export function Comment({ comment, unplaced, editing, edit, done, change, remove }: Props) {
  const name = `Comment on ${placeName(comment)}`;
  return (
    <article className={styles.comment} aria-label={name} data-editing={editing}>
      <div className={styles.top}>
        <span className="truncate">
          {name}
          {unplaced &&
            (comment.turn
              ? ` of turn ${comment.turn}, which this diff does not have`
              : ', which this diff no longer has')}
        </span>
        {!editing && <IconButton icon={Pencil} label="Edit comment" onClick={edit} />}
        <IconButton icon={Trash2} label="Delete comment" onClick={remove} />
      </div>
      {unplaced && <pre className={styles.quote}>{comment.quote.join('\n')}</pre>}
      {editing ? (
        <Editor name={name} text={comment.text} change={change} done={done} />
      ) : (
        <p className={styles.text}>{comment.text}</p>
      )}
    </article>
  );
}

function Editor({ name, text, change, done }: Pick<Props, 'change' | 'done'> & { name: string; text: string }) {
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    field.current?.focus();
    field.current?.setSelectionRange(MAX_COMMENT_CHARS, MAX_COMMENT_CHARS);
    field.current?.closest('article')?.scrollIntoView({ block: 'nearest' });
  }, []);

  function onKeyDown(event: KeyboardEvent): void {
    const isPlainEnter = event.key === 'Enter' && !event.shiftKey && !event.ctrlKey && !event.metaKey;
    if (event.key !== 'Escape' && !isPlainEnter) return;
    // Keeps Escape from also closing the page.
    event.stopPropagation();
    if (event.nativeEvent.isComposing) return;
    event.preventDefault();
    done();
  }

  return (
    <>
      <div className={styles.field} data-text={text}>
        <textarea
          ref={field}
          aria-label={name}
          placeholder="What should the agent change?"
          maxLength={MAX_COMMENT_CHARS}
          value={text}
          onChange={({ target }) => change(target.value)}
          onKeyDown={onKeyDown}
        />
      </div>
      <div className={styles.bottom}>
        <span className="truncate">Shift Enter for a new line</span>
        <Button onClick={done}>Done</Button>
      </div>
    </>
  );
}
