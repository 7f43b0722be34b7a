import { MessageCircleQuestionMark } from 'lucide-react';
import { Button } from '../../ui/Button';
import { useMachine, useView } from '../machine/context';
import { answerInTerminal, openQuestion } from '../questions/actions';
import styles from './PaneBars.module.css';

/** Links to a pane's open question, when the agent shows no dialog of its own for it. */
export function QuestionBar({ paneId }: { paneId: string }) {
  const machine = useMachine();
  const question = useView(({ questions }) =>
    questions.find(({ pane_id, hides_dialog, no_dialog }) => pane_id === paneId && (hides_dialog || no_dialog)),
  );
  if (!question) return null;
  return (
    <div className={styles.bar} role="status" data-testid="question-bar">
      <MessageCircleQuestionMark />
      <p className={styles.sentence}>
        {question.hides_dialog
          ? 'This agent’s question is waiting in Codemux, so its own dialog is hidden.'
          : 'A question from this pane is waiting for you.'}
      </p>
      <Button variant="primary" onClick={() => openQuestion(machine, question)}>
        {question.kind === 'permission' ? 'Review…' : 'Answer…'}
      </Button>
      {question.hides_dialog && <Button onClick={() => answerInTerminal(machine, question)}>Answer in terminal</Button>}
    </div>
  );
}
