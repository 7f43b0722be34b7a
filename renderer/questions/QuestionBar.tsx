import { MessageCircleQuestionMark } from 'lucide-react';
import { useView } from '../core/view';
import styles from '../panes/PaneBars.module.css';
import { Button } from '../ui/Button';
import { answerInTerminal, openReader } from './actions';

/** Says why an agent that needs the user shows no dialog. */
export function QuestionBar({ paneId }: { paneId: string }) {
  const question = useView(({ questions }) => questions.find((one) => one.pane_id === paneId && one.hides_dialog));
  if (!question) return null;
  return (
    <div className={styles.bar} role="status" data-testid="question-bar">
      <MessageCircleQuestionMark />
      <p className={styles.sentence}>This agent’s question is waiting in Codemux, so its own dialog is hidden.</p>
      <Button variant="primary" onClick={() => openReader(question)}>
        Review…
      </Button>
      <Button onClick={() => answerInTerminal(question)}>Answer in terminal</Button>
    </div>
  );
}
