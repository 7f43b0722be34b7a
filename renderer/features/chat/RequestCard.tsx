// The cards for a chat's approvals, plans and questions.
import { MessageCircleQuestionMark, ShieldQuestionMark } from 'lucide-react';
import { useRef } from 'react';
import { useStore } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import type { ChatItem } from '../../../protocol/chat';
import { DENY } from '../../../protocol/choices';
import type { Answer, Asking, Question } from '../../../protocol/questions';
import { spelledOut } from '../../../protocol/text';
import { useMachine, useView } from '../machine/context';
import { focusActivePane } from '../navigation/visible-panes';
import { Answers } from '../questions/Answers';
import { openQuestion } from '../questions/actions';
import { Notes, OriginLine } from '../questions/Origin';
import { QuestionBody } from '../questions/QuestionBody';
import styles from './Card.module.css';
import type { ChatModel, Fold } from './model';
import { headingOf, outcomeInPast } from './text';
import { isWhole, useFits } from './useFits';

type RequestItem = ChatItem & { type: 'request' };

/**
 * A request in the transcript: one line, with its outcome. An open request is shown by `WaitingRequest` instead, and
 * appears here only when a search finds it.
 */
export function RequestCard({ item, open = false, setOpen }: Fold & { item: RequestItem }) {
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
          {spelledOut(outcomeInPast(asking, outcome ?? ''))}
        </span>
      </button>
      {open && (
        <>
          <div className={styles.notes} data-text>
            <Notes asking={asking} />
          </div>
          <Body asking={asking} />
        </>
      )}
    </div>
  );
}

const waitingIn = ({ items }: { items: ChatItem[] }) =>
  items.filter((item): item is RequestItem => item.type === 'request' && item.question_id !== null);

/**
 * The oldest open request. It sits above the composer, where streaming cannot move its buttons or scrolling hide them.
 */
export function WaitingRequest({ chat }: { chat: ChatModel }) {
  const [first, ...others] = useStore(chat.store, useShallow(waitingIn));
  const question = useView(({ questions }) => questions.find(({ id }) => id === first?.question_id));
  return question && <Docked key={question.id} question={question} count={others.length + 1} />;
}

function Docked({ question, count }: { question: Question; count: number }) {
  const machine = useMachine();
  const home = useView(({ host }) => host.user_home);
  const card = useRef<HTMLDivElement>(null);
  const fits = useFits(card);
  const read = () => openQuestion(machine, question);

  async function answer({ choices, text }: Answer) {
    const approves = question.kind === 'permission' && choices[0] !== DENY.id;
    if (approves && !(card.current && isWhole(card.current))) {
      read();
      return false;
    }
    const taken = await machine.act('question.answer', { question_id: question.id, choices, text: text ?? undefined });
    focusActivePane();
    return taken !== undefined;
  }

  return (
    <div ref={card} className={styles.waiting} data-testid="request">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it may scroll. */}
      <div className={styles.asked} tabIndex={0}>
        <div className={styles.head} data-whole>
          <Heading kind={question.kind} text={headingOf(question)} />
          <span className={styles.state}>{count > 1 ? `1 of ${count}` : 'Needs you'}</span>
        </div>
        <div className={styles.notes}>
          <OriginLine origin={question} home={home} compact />
          <Notes asking={question} home={home} />
        </div>
        <Body asking={question} />
      </div>
      <div className={styles.answers}>
        <Answers
          question={question}
          size={fits ? 'medium' : 'small'}
          onAnswer={answer}
          onReview={fits ? undefined : read}
        />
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
