import { MessageCircleQuestionMark, ShieldQuestionMark } from 'lucide-react';
import type { ChatItem } from '../../protocol/chat';
import type { Answer } from '../../protocol/questions';
import { spelledOut } from '../../protocol/text';
import { act } from '../core/connection';
import { Answers } from '../questions/Answers';
import { QuestionBody } from '../questions/QuestionBody';
import { focusActiveTerminal } from '../terminal/registry';
import styles from './Card.module.css';
import type { Fold } from './Item';
import { headingOf } from './text';

/** An approval, a plan or a question: whole while it waits, and then one line with what came of it. */
export function RequestCard({ item, open = false, setOpen }: Fold & { item: ChatItem & { type: 'request' } }) {
  const { id, asking, question_id, outcome } = item;
  const Icon = asking.kind === 'permission' ? ShieldQuestionMark : MessageCircleQuestionMark;
  const isWhole = open || question_id !== null;
  const heading = (
    <>
      <span className={styles.mark}>
        <Icon />
      </span>
      <span className={styles.what} data-text>
        {spelledOut(isWhole ? headingOf(asking) : asking.text)}
      </span>
    </>
  );
  const body = isWhole && asking.body && (
    <div className={styles.body} data-text>
      <QuestionBody body={asking.body} />
    </div>
  );

  if (question_id === null) {
    return (
      <div className={styles.card} data-state="answered">
        <button type="button" className={styles.head} aria-expanded={open} data-whole={open} onClick={() => setOpen(id, !open)}>
          {heading}
          <span className={styles.outcome} data-text>
            {spelledOut(outcome ?? '')}
          </span>
        </button>
        {body}
      </div>
    );
  }

  const answer = ({ choices, text }: Answer) =>
    act('question.answer', { question_id, choices, text: text ?? undefined }).then(focusActiveTerminal);
  return (
    <div className={styles.card} data-state="waiting">
      <div className={styles.head} data-whole>
        {heading}
        <span className={styles.state}>Needs you</span>
      </div>
      {body}
      <div className={styles.answers}>
        <Answers question={{ ...asking, id: question_id }} onAnswer={answer} />
      </div>
    </div>
  );
}
