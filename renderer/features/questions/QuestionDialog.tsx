// The dialog that shows a whole question, with its answers.
import { ArrowDown, ChevronLeft, ChevronRight } from 'lucide-react';
import { useState } from 'react';
import { messageOf } from '../../../protocol/errors';
import { repeatsCommand } from '../../../protocol/names';
import type { Answer, Question } from '../../../protocol/questions';
import { Button, IconButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { useDraft } from '../../ui/drafts';
import form from '../../ui/form.module.css';
import { closeDialog } from '../../ui/state';
import { useMachine, useView } from '../machine/context';
import type { Machine } from '../machine/machine';
import { useLookup } from '../machine/useLookup';
import { showPane } from '../navigation/navigation';
import { Age } from './Age';
import { Answers } from './Answers';
import { answerInTerminal, openQuestion } from './actions';
import { Notes, OriginLine } from './Origin';
import { outcomeOf } from './outcome';
import { QuestionBody } from './QuestionBody';
import styles from './QuestionDialog.module.css';
import { useScrollProgress } from './useScrollProgress';
import { useOrigin } from './waits';

export function QuestionDialog({ question }: { question: Question }) {
  const { title } = useOrigin(question);
  return (
    <Dialog title={title} description={question.pane_id ?? 'Outside Codemux’s panes'} reading>
      <Contents key={question.id} question={question} />
    </Dialog>
  );
}

/** A collapsed sidebar lists no questions, so in that case the dialog goes on to the next question. */
function showNextOrClose(machine: Machine): void {
  const { layout, questions } = machine.view;
  if (layout.sidebar.collapsed && questions[0]) openQuestion(machine, questions[0]);
  else closeDialog();
}

function Contents({ question }: { question: Question }) {
  const machine = useMachine();
  const { id, text, body, hides_dialog } = question;
  const { paneId } = useOrigin(question);
  const pending = useView(({ questions }) => questions.some((other) => other.id === id));
  const home = useView(({ host }) => host.user_home);
  const reading = useScrollProgress();
  const mustReadOn = question.kind === 'permission' && !reading.hasSeenEnd;
  const [sending, setSending] = useState(false);
  const [refusal, setRefusal] = useState('');

  async function send({ choices, text }: Answer) {
    setSending(true);
    try {
      await machine.client.call('question.answer', { question_id: id, choices, text: text ?? undefined });
      showNextOrClose(machine);
      return true;
    } catch (error) {
      setRefusal(messageOf(error));
      return false;
    } finally {
      setSending(false);
    }
  }
  const leaving = (go: () => void) => () => {
    closeDialog();
    go();
  };

  return (
    <>
      <Pager question={question} pending={pending} />
      <div className={styles.reading}>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keyboard must be able to scroll it. */}
        <section ref={reading.scroller} aria-label="Question" tabIndex={0}>
          <div ref={reading.content} className={styles.content}>
            <OriginLine origin={question} home={home} />
            {!repeatsCommand(question) && (
              <p className={styles.text} dir="auto">
                {text}
              </p>
            )}
            <Notes asking={question} home={home} />
            {body && (
              <div className={styles.body}>
                <QuestionBody body={body} />
              </div>
            )}
          </div>
        </section>
        {reading.isMoreBelow && (
          <span className={styles.below}>
            <ArrowDown /> More below
          </span>
        )}
      </div>
      {refusal && (
        <p className={form.problem} role="alert">
          {refusal}
        </p>
      )}
      {pending || sending ? (
        <div className={styles.answers}>
          <Answers
            question={question}
            onAnswer={send}
            onReview={mustReadOn ? reading.readOn : undefined}
            reviewLabel="Read on"
          >
            {hides_dialog && (
              <Button large variant="quiet" onClick={leaving(() => answerInTerminal(machine, question))}>
                Answer in terminal
              </Button>
            )}
            {paneId && (
              <Button large variant="quiet" onClick={leaving(() => showPane(machine, paneId))}>
                Open pane
              </Button>
            )}
            <Button large variant="quiet" onClick={closeDialog}>
              Later
            </Button>
          </Answers>
        </div>
      ) : (
        <Closed id={id} />
      )}
    </>
  );
}

function Pager({ question, pending }: { question: Question; pending: boolean }) {
  const machine = useMachine();
  const questions = useView((view) => view.questions);
  const index = questions.findIndex(({ id }) => id === question.id);
  const step = (by: number) => openQuestion(machine, questions.at((index + by) % questions.length) ?? question);
  if (!pending) return null;
  return (
    <div className={styles.pager}>
      <Age question={question} />
      {questions.length > 1 && (
        <>
          <IconButton icon={ChevronLeft} label="Previous question" onClick={() => step(-1)} />
          {index + 1} of {questions.length}
          <IconButton icon={ChevronRight} label="Next question" onClick={() => step(1)} />
        </>
      )}
    </div>
  );
}

/**
 * Shown when the question closes. The dialog stays open, because keys that were meant for it would otherwise reach a
 * terminal.
 */
function Closed({ id }: { id: string }) {
  const machine = useMachine();
  const item = useLookup('inbox.list', {})?.find((item) => item.id === id);
  const [words] = useDraft('answer', id);
  return (
    <div className={styles.closed}>
      <p role="status">
        This question is closed. {item && outcomeOf(item)}
        {words && <span>Not sent: {words}</span>}
      </p>
      <Button large onClick={() => showNextOrClose(machine)}>
        Close
      </Button>
    </div>
  );
}
