// The buttons and fields that answer a question, for the sidebar, a chat and a phone alike.
import { MessageSquareText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ALLOW, DENY } from '../../../protocol/choices';
import type { Answer, Asking, Choice } from '../../../protocol/questions';
import { Button, IconButton } from '../../ui/Button';
import { draftKey, useDraft, useDrafts, useTicked } from '../../ui/drafts';
import { AnswerField } from './AnswerField';
import styles from './Answers.module.css';
import { type Guard, usePressGuard } from './press-guard';

interface Props {
  question: Asking & { id: string };
  /** Resolves to whether the core accepted the answer. */
  onAnswer(answer: Answer): Promise<boolean>;
  /** `small` hides the field for a denial's reason behind a button. `large` is for touch screens. */
  size?: 'small' | 'medium' | 'large';
  /**
   * Set while part of the question is hidden. A Review button, which calls this, then replaces the approving buttons.
   */
  onReview?: () => void;
  /** The label of the button that calls `onReview`. */
  reviewLabel?: string;
  /**
   * Set where there is no room to say what a choice such as Always grants. Choosing it then calls this function instead
   * of answering. The parent component must itself show what Allow grants.
   */
  onExplain?: () => void;
  /** More buttons, for the end of the last line. */
  children?: ReactNode;
}

export const Answers = (props: Props) => <Guarded key={props.question.id} {...props} />;

function Guarded(props: Props) {
  const drafts = useDrafts();
  const { ref, guard } = usePressGuard(!props.onReview);
  const Kind = props.question.kind === 'permission' ? Permission : Reply;
  // Typed text that is not sent with the answer stays a draft, which is shown as not sent once the question closes.
  const submit = (answer: Answer) =>
    answer.text
      ? drafts.send(draftKey('answer', props.question.id), () => props.onAnswer(answer))
      : props.onAnswer(answer);
  return (
    <div ref={ref} className={styles.answers} data-size={props.size ?? 'medium'} data-testid="answers">
      <Kind {...props} guard={guard} submit={submit} />
    </div>
  );
}

interface KindProps extends Props {
  guard: Guard;
  submit(answer: Answer): void;
}

function Permission({
  question,
  submit,
  size,
  onReview,
  reviewLabel = 'Review…',
  onExplain,
  guard,
  children,
}: KindProps) {
  const [words, setWords] = useDraft('answer', question.id);
  const [unfolded, setUnfolded] = useState(false);
  const small = size === 'small';
  const asksReason = question.takes_text && (!small || unfolded || !!words);
  const pick = (id: string) => submit({ choices: [id], text: (id === DENY.id && words.trim()) || null });

  const main = [ALLOW, DENY].flatMap(({ id }) => question.choices.filter((choice) => choice.id === id));
  const further = onReview ? [] : question.choices.filter((choice) => !main.includes(choice));
  const explained = onExplain || onReview ? [] : question.choices.filter(({ detail }) => detail);
  function button({ id, label, detail }: Choice) {
    const isPlain = id === DENY.id || id === ALLOW.id;
    const explain = isPlain ? undefined : onExplain;
    return (
      <Button
        key={id}
        variant={id === ALLOW.id ? 'primary' : 'outline'}
        title={detail}
        data-choice={id}
        {...(explain ? { onClick: explain } : guard(() => pick(id)))}
      >
        {explain ? `${label}…` : label}
      </Button>
    );
  }
  return (
    <>
      {explained.map(({ id, label, detail }) => (
        <p key={id} className={styles.detail}>
          <b>{label}:</b> {detail}
        </p>
      ))}
      {asksReason && (
        <AnswerField
          label="Reason, if you deny"
          words={words}
          autoFocus={unfolded}
          onChange={setWords}
          onSend={() => pick(DENY.id)}
        />
      )}
      <div className={styles.buttons}>
        {onReview && (
          <Button variant="primary" onClick={onReview}>
            {reviewLabel}
          </Button>
        )}
        {[...main.filter(({ id }) => !onReview || id === DENY.id), ...further].map(button)}
        {question.takes_text && !asksReason && (
          <IconButton icon={MessageSquareText} label="Give a reason" onClick={() => setUnfolded(true)} />
        )}
        <span className={styles.more}>{children}</span>
      </div>
    </>
  );
}

function Reply({ question, submit, onReview, reviewLabel = 'Answer…', guard, children }: KindProps) {
  const { kind, multiple, prefill = '' } = question;
  const choices = question.choices.filter(({ secondary }) => !secondary);
  const [draft, setDraft] = useDraft('answer', question.id);
  // An empty draft is no draft, so it cannot say that the user has deleted the starting text.
  const [isEdited, setEdited] = useState(false);
  const words = isEdited ? draft : draft || prefill;
  function setWords(next: string) {
    setEdited(true);
    setDraft(next);
  }
  const [ticked, setTicked] = useTicked(question.id);
  const takesWords = kind === 'text' || question.takes_text;
  const text = words.trim() || null;
  const send = () => submit({ choices: choices.flatMap(({ id }) => (ticked.includes(id) ? id : [])), text });
  const toggle = (id: string) =>
    setTicked(ticked.includes(id) ? ticked.filter((other) => other !== id) : [...ticked, id]);

  if (onReview) {
    return (
      <div className={styles.buttons}>
        <Button variant="primary" onClick={onReview}>
          {reviewLabel}
        </Button>
        <span className={styles.more}>{children}</span>
      </div>
    );
  }
  return (
    <>
      {choices.map(({ id, ...choice }) =>
        multiple ? (
          <label key={id} className={styles.option}>
            <input type="checkbox" checked={ticked.includes(id)} onChange={() => toggle(id)} />
            <Option {...choice} />
          </label>
        ) : (
          <button
            key={id}
            type="button"
            className={styles.option}
            {...guard(() => submit({ choices: [id], text: null }))}
          >
            <Option {...choice} />
          </button>
        ),
      )}
      {takesWords && (
        <AnswerField
          label={kind === 'text' ? 'Your answer' : 'Or in your own words'}
          words={words}
          onChange={setWords}
          onSend={send}
        />
      )}
      <div className={styles.buttons}>
        {(takesWords || multiple) && (
          <Button variant="primary" disabled={!text && ticked.length === 0} {...guard(send)}>
            Send
          </Button>
        )}
        {question.choices
          .filter(({ secondary }) => secondary)
          .map(({ id, label, detail }) => (
            <Button key={id} variant="outline" title={detail} {...guard(() => submit({ choices: [id], text: null }))}>
              {label}
            </Button>
          ))}
        <span className={styles.more}>{children}</span>
      </div>
    </>
  );
}

function Option({ label, detail }: Omit<Choice, 'id'>) {
  return (
    <span dir="auto">
      {label} {detail && <span className={styles.detail}>{detail}</span>}
    </span>
  );
}
