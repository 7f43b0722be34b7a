import { ChevronRight, CircleAlert, RotateCw, ShieldQuestionMark } from 'lucide-react';
import { memo } from 'react';
import type { ChatItem } from '../../../protocol/chat';
import { oneLine, spelledOut } from '../../../protocol/text';
import { Button } from '../../ui/Button';
import { Markdown } from '../../ui/Markdown';
import { useMachine } from '../machine/context';
import { openQuestion } from '../questions/actions';
import styles from './Item.module.css';
import type { Fold } from './model';
import { Picture } from './Picture';
import { RequestCard } from './RequestCard';
import { ToolCard } from './ToolCard';
import type { Wait } from './waiting-calls';

const PREVIEW_CHARS = 160;

interface Props extends Fold {
  paneId: string;
  item: ChatItem;
  canRetry: boolean;
  canTrust: boolean;
  /** Set for a tool call that has not begun. */
  waiting: Wait | undefined;
}

export const Item = memo(function Item({ paneId, item, canRetry, canTrust, waiting, ...fold }: Props) {
  const machine = useMachine();
  const retry = canRetry && (
    <Button onClick={() => machine.act('chat.retry', { pane_id: paneId })}>
      <RotateCw /> Retry
    </Button>
  );
  const trust = canTrust && (
    <Button
      onClick={() =>
        machine.act('chat.trust', { pane_id: paneId }).then((question) => question && openQuestion(machine, question))
      }
    >
      <ShieldQuestionMark /> Trust…
    </Button>
  );
  switch (item.type) {
    case 'user':
      return <Sent paneId={paneId} item={item} {...fold} />;
    case 'assistant':
      return (
        <div className={item.broke_off ? styles.brokeOff : undefined}>
          <div data-text>
            <Markdown text={item.text} />
          </div>
          {item.broke_off && <p>This reply broke off, and the agent tried again.</p>}
        </div>
      );
    case 'thinking':
      return <Thinking id={item.id} text={item.text} {...fold} />;
    case 'tool':
      return <ToolCard item={item} waiting={waiting} {...fold} />;
    case 'request':
      return <RequestCard item={item} {...fold} />;
    case 'error':
    case 'notice':
      return (
        <div className={styles[item.type]}>
          {item.type === 'error' && <CircleAlert role="img" aria-label="Error" />}
          <p data-text>{spelledOut(item.text)}</p>
          {trust}
          {retry}
        </div>
      );
  }
});

function Sent({ paneId, item, open, setOpen }: Fold & { paneId: string; item: ChatItem & { type: 'user' } }) {
  return (
    <div className={styles.sent}>
      {item.images.length > 0 && (
        <div className={styles.pictures} data-large={open}>
          {item.images.map((image, index) => (
            <button key={image.id} type="button" aria-expanded={!!open} onClick={() => setOpen(item.id, !open)}>
              <Picture paneId={paneId} image={image} label={`Image ${index + 1}`} />
            </button>
          ))}
        </div>
      )}
      {item.text && (
        <p className={styles.bubble} dir="auto" data-text>
          {spelledOut(item.text)}
        </p>
      )}
    </div>
  );
}

function Thinking({ id, text, open = false, setOpen }: Fold & { id: string; text: string }) {
  const [firstLine = ''] = text.trimStart().split('\n', 1);
  return (
    <div className={styles.thinking}>
      <button type="button" aria-expanded={open} onClick={() => setOpen(id, !open)}>
        <ChevronRight /> Thinking
        {!open && <span className="truncate">{oneLine(firstLine.replaceAll('**', ''), PREVIEW_CHARS)}</span>}
      </button>
      {open && (
        <div data-text>
          <Markdown text={text} />
        </div>
      )}
    </div>
  );
}
