import { type KeyboardEvent, memo, useLayoutEffect, useRef } from 'react';
import { DENY } from '../../../protocol/choices';
import type { Answer, Question } from '../../../protocol/questions';
import { Button } from '../../ui/Button';
import { useMachine } from '../machine/context';
import { showPane } from '../navigation/navigation';
import { focusActivePane } from '../navigation/visible-panes';
import { Age } from '../questions/Age';
import { Answers } from '../questions/Answers';
import { answerInTerminal, isInView, openQuestion, questionRows } from '../questions/actions';
import { useOrigin } from '../questions/waits';
import { leaveSidebar } from './keys';
import styles from './NeedsYou.module.css';
import { QuestionPreview, useIsWhole } from './QuestionPreview';
import { RequestHeading } from './RequestHeading';

const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

export const QuestionRow = memo(function QuestionRow({ question }: { question: Question }) {
  const machine = useMachine();
  const { project, title, who, paneId } = useOrigin(question);
  const row = useRef<HTMLLIElement>(null);
  const preview = useRef<HTMLDivElement>(null);
  const answeredHere = useRef(false);
  const whole = useIsWhole(question, preview);
  const read = () => openQuestion(machine, question);

  // When a focused row is removed, the focus goes to the next row, never to a button. The focus goes to a terminal only
  // if the user answered in this row, and so knows that the row has gone.
  useLayoutEffect(() => {
    const element = row.current;
    return () => {
      if (!element?.contains(document.activeElement)) return;
      const index = questionRows().indexOf(element);
      queueMicrotask(() => {
        const next = questionRows()[index] ?? questionRows().at(-1);
        if (next) next.focus();
        else if (answeredHere.current) focusActivePane();
      });
    };
  }, []);

  async function onAnswer({ choices, text }: Answer) {
    const approves = question.kind === 'permission' && choices[0] !== DENY.id;
    if (approves && !(preview.current && isInView(preview.current))) {
      read();
      return false;
    }
    answeredHere.current = true;
    return (
      (await machine.act('question.answer', { question_id: question.id, choices, text: text ?? undefined })) !==
      undefined
    );
  }

  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    const { key, repeat, target, currentTarget } = event;
    const step = STEPS[key];
    if (key === 'Escape') leaveSidebar();
    else if (target !== currentTarget) return;
    else if (step) questionRows()[questionRows().indexOf(currentTarget) + step]?.focus();
    else if (key !== 'Enter') return;
    else if (!repeat) read();
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <li
      ref={row}
      className={styles.request}
      data-question={machine.scoped(question.id)}
      aria-label={`${title}, ${who}`}
      tabIndex={-1}
      onKeyDown={onKeyDown}
    >
      <div ref={preview} className={styles.preview}>
        <RequestHeading
          project={project}
          origin={question}
          age={<Age question={question} />}
          title={
            <button type="button" className={`${styles.title} truncate`} title={`${who}: read it all`} onClick={read}>
              {title}
            </button>
          }
        >
          {paneId && !question.hides_dialog && (
            <Button variant="quiet" className={styles.leave} title={who} onClick={() => showPane(machine, paneId)}>
              Open
            </Button>
          )}
        </RequestHeading>
        <QuestionPreview question={question} />
      </div>
      <Answers
        question={question}
        size="small"
        onAnswer={onAnswer}
        onReview={whole ? undefined : read}
        onExplain={read}
      >
        {question.hides_dialog && (
          <Button variant="quiet" className={styles.leave} onClick={() => answerInTerminal(machine, question)}>
            Answer in terminal
          </Button>
        )}
      </Answers>
    </li>
  );
});
