// Approvals, plans and questions.
import { MessageCircleQuestionMark, ShieldQuestionMark } from 'lucide-react';
import { useStore } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import type { ChatItem } from '../../protocol/chat';
import type { Answer, Asking } from '../../protocol/questions';
import { spelledOut } from '../../protocol/text';
import { act } from '../core/connection';
import { Answers } from '../questions/Answers';
import { QuestionBody } from '../questions/QuestionBody';
import { focusActivePane } from '../terminal/registry';
import styles from './Card.module.css';
import type { Fold } from './Item';
import type { ChatModel } from './model';
import { headingOf } from './text';

type Request = ChatItem & { type: 'request' };

/** In the transcript: one line, with what came of it. While it waits it is docked instead, unless a search finds it. */
export function RequestCard({ item, open = false, setOpen }: Fold & { item: Request }) {
  const { id, asking, question_id, outcome } = item;
  if (question_id !== null && !open) return null;
  return (
    <div className={styles.card} data-state="answered">
      <button
        type="button"
        className={styles.head}
        aria-expanded={open}
        data-whole={open}
        onClick={() => setOpen(id, !open)}
      >
        <Heading kind={asking.kind} text={open ? headingOf(asking) : asking.text} />
        <span className={styles.outcome} data-text>
          {spelledOut(outcome ?? '')}
        </span>
      </button>
      {open && <Body asking={asking} />}
    </div>
  );
}

const waitingIn = ({ items }: { items: ChatItem[] }) =>
  items.filter((item): item is Request => item.type === 'request' && item.question_id !== null);

/** The oldest that waits. It docks above the composer, where no stream moves its buttons and no scrolling hides them. */
export function WaitingRequest({ chat }: { chat: ChatModel }) {
  const [first, ...others] = useStore(chat.store, useShallow(waitingIn));
  if (!first?.question_id) return null;
  const { asking, question_id } = first;
  const answer = async ({ choices, text }: Answer) => {
    const taken = await act('question.answer', { question_id, choices, text: text ?? undefined });
    focusActivePane();
    return taken !== undefined;
  };
  return (
    <div key={question_id} className={styles.waiting} data-testid="request">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it may scroll. */}
      <div className={styles.asked} tabIndex={0}>
        <div className={styles.head} data-whole>
          <Heading kind={asking.kind} text={headingOf(asking)} />
          <span className={styles.state}>{others.length > 0 ? `1 of ${others.length + 1}` : 'Needs you'}</span>
        </div>
        <Body asking={asking} />
      </div>
      <div className={styles.answers}>
        <Answers question={{ ...asking, id: question_id }} onAnswer={answer} />
      </div>
    </div>
  );
}

function Heading({ kind, text }: Pick<Asking, 'kind' | 'text'>) {
  return (
    <>
      <span className={styles.mark}>
        {kind === 'permission' ? <ShieldQuestionMark /> : <MessageCircleQuestionMark />}
      </span>
      <span className={styles.what} data-text>
        {spelledOut(text)}
      </span>
    </>
  );
}

function Body({ asking: { body } }: { asking: Asking }) {
  if (!body) return null;
  return (
    <div className={styles.body} data-text>
      <QuestionBody body={body} />
    </div>
  );
}
