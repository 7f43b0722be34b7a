import { useState } from 'react';
import { repeatsCommand } from '../../../protocol/names';
import type { Answer, Question } from '../../../protocol/questions';
import type { PhoneAgent } from '../../../protocol/remote';
import { Answers } from '../../features/questions/Answers';
import { Notes, OriginLine } from '../../features/questions/Origin';
import { QuestionBody } from '../../features/questions/QuestionBody';
import { Button } from '../../ui/Button';
import { act } from './connection';
import shared from './Phone.module.css';
import styles from './QuestionCard.module.css';

const LONG_CHARS = 700;
const LONG_LINES = 14;

const isLong = (text = '') => text.length > LONG_CHARS || text.split('\n').length > LONG_LINES;

/**
 * A question with its answers. No part of the card scrolls separately, since a phone shows no scrollbar to say that
 * there is more. With `folds`, a long question starts collapsed, and cannot be approved until it is expanded.
 */
export function QuestionCard({ question, folds }: { question: Question; folds?: boolean }) {
  const { id: question_id, text, body, reason, hides_dialog } = question;
  const [folded, setFolded] = useState(!!folds && [text, body?.text, reason].some(isLong));
  const answer = ({ choices, text }: Answer) =>
    act('question.answer', { question_id, choices, text: text ?? undefined });
  return (
    <div className={styles.asked}>
      <OriginLine origin={question} />
      <div className={styles.content} data-folded={folded} inert={folded}>
        <p className={styles.text} dir="auto">
          {repeatsCommand(question) ? 'Run this command?' : text}
        </p>
        <Notes asking={question} />
        {body && (
          <div className={styles.body}>
            <QuestionBody body={body} />
          </div>
        )}
      </div>
      <Answers
        question={question}
        size="large"
        onAnswer={answer}
        onReview={folded ? () => setFolded(false) : undefined}
      >
        {hides_dialog && (
          <Button variant="quiet" className={styles.release} onClick={() => act('question.release', { question_id })}>
            Leave to terminal
          </Button>
        )}
      </Answers>
    </div>
  );
}

/** The card for an agent that waits for an answer which Codemux cannot deliver. */
export function BlockedCard({ agent: { detail } }: { agent: PhoneAgent }) {
  return (
    <div className={styles.asked}>
      <p className={styles.text} dir="auto">
        {detail}
      </p>
      <p className={shared.hint}>This one can be answered only in its terminal.</p>
    </div>
  );
}
