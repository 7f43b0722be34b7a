// Asks for what a step needs, says why it cannot be taken, or shows why it failed.
import { TriangleAlert } from 'lucide-react';
import { type KeyboardEvent, useState } from 'react';
import type { Landing, LandingAction, LeftOutFile } from '../../../protocol/landing';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { draftKey, useDrafts } from '../../ui/drafts';
import form from '../../ui/form.module.css';
import { chooseChanges, closeDialog, openDialog } from '../../ui/state';
import { counted, spelledOut } from '../../ui/text';
import { MOD } from '../../ui/useKeys';
import { useMachine } from '../machine/context';
import styles from './Landing.module.css';
import { actionsOf, takeStep } from './landing';

const MAX_LISTED_FILES = 200;
const REASONS: Record<LeftOutFile['reason'], string> = {
  secret: 'may hold secrets',
  huge: 'is very large',
  repository: 'is a repository of its own',
};

interface Props {
  landing: Landing;
  action: LandingAction;
}

const sentence = (text: string) => `${text.charAt(0).toUpperCase()}${spelledOut(text.slice(1))}.`;
const scrollToEnd = (element: HTMLElement | null) => element?.scrollTo({ top: element.scrollHeight });

function showUnseen() {
  closeDialog();
  chooseChanges({ scope: 'unseen' });
}

/** Without `action`, it shows the landing's failure. */
export function LandingDialog({ landing, action }: { landing: Landing; action?: LandingAction }) {
  if (!action) return <Failure landing={landing} />;
  if (!action.blocker) return <StepForm landing={landing} action={action} />;
  return (
    <Dialog
      role="alertdialog"
      title={`Cannot ${action.label.charAt(0).toLowerCase()}${spelledOut(action.label.slice(1))} yet`}
      description={sentence(action.blocker)}
    >
      <div className={form.actions}>
        <Button large onClick={closeDialog}>
          Close
        </Button>
        {action.unseen && (
          <Button large variant="primary" onClick={showUnseen}>
            Show them
          </Button>
        )}
      </div>
    </Dialog>
  );
}

function Failure({ landing }: { landing: Landing }) {
  const machine = useMachine();
  const { label, message = '', output } = landing.failure ?? {};
  const remedies = actionsOf(landing).filter(({ step }) => step === 'send_to_agent' || step === 'abort');
  function choose(action: LandingAction) {
    if (action.warnings.length > 0) return openDialog(machine, { type: 'landing', landing, action });
    closeDialog();
    void takeStep(machine, landing, action);
  }
  return (
    <Dialog form title={spelledOut(`“${label}” did not finish`)} description={sentence(message)}>
      {output && (
        <pre ref={scrollToEnd} className={styles.output} data-testid="landing-output">
          {output.split(/\r?\n/).map(spelledOut).join('\n')}
        </pre>
      )}
      <div className={form.actions}>
        <Button large onClick={closeDialog}>
          Close
        </Button>
        {remedies.toReversed().map((action) => (
          <Button
            key={action.step}
            large
            variant={action.step === 'abort' ? 'outline' : 'primary'}
            onClick={() => choose(action)}
          >
            {action.label}
          </Button>
        ))}
      </div>
    </Dialog>
  );
}

function descriptionOf({ landing: { files, branch, base }, action: { step } }: Props): string | undefined {
  if (step === 'commit') return files.length > 0 ? `${counted(files.length, 'file')}, on ${branch}` : `On ${branch}`;
  return base && step !== 'abort' && step !== 'push' ? `From ${branch} into ${base}` : undefined;
}

function StepForm({ landing, action }: Props) {
  const machine = useMachine();
  const drafts = useDrafts();
  const { step, label, warnings } = action;
  const key = draftKey('landing', `${landing.workspace_id}:${label}`);
  const isPullRequest = step === 'open_pull_request';
  const hasMessage = action.message !== undefined;
  const [message, setMessage] = useState(() => drafts.get(key) ?? action.message ?? '');
  const [include, setInclude] = useState<string[]>([]);
  const [draft, setDraft] = useState(false);
  const isIncomplete = hasMessage && !message.trim();

  function submit() {
    if (isIncomplete) return;
    closeDialog();
    if (!hasMessage) return void takeStep(machine, landing, action);
    // An unedited message is kept too. After the agent has fixed what a hook reported, the suggestion would be about that.
    drafts.set(key, message);
    void drafts.send(key, () => takeStep(machine, landing, action, { message, include, draft }));
  }
  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    submit();
  }

  const description = descriptionOf({ landing, action });
  return (
    <Dialog
      role={hasMessage ? 'dialog' : 'alertdialog'}
      form={hasMessage}
      title={spelledOut(label)}
      description={description && spelledOut(description)}
    >
      <form className={styles.form} action={submit} onKeyDown={onKeyDown}>
        {hasMessage && (
          <textarea
            className={`${form.input} ${styles.message}`}
            aria-label={isPullRequest ? 'Title and description' : 'Commit message'}
            placeholder={isPullRequest ? 'The title, and below it the description' : 'Commit message'}
            value={message}
            onChange={({ target }) => {
              setMessage(target.value);
              drafts.set(key, target.value);
            }}
          />
        )}
        {step === 'commit' && <Files landing={landing} include={include} setInclude={setInclude} />}
        {warnings.map((warning) => (
          <p key={warning} className={styles.warning}>
            <TriangleAlert aria-label="Warning" />
            {spelledOut(warning)}
          </p>
        ))}
        <div className={form.actions}>
          {isPullRequest && (
            <label className={`${styles.option} ${styles.draft}`}>
              <input type="checkbox" checked={draft} onChange={({ target }) => setDraft(target.checked)} />
              As a draft
            </label>
          )}
          <Button large onClick={closeDialog}>
            Cancel
          </Button>
          <Button
            large
            type="submit"
            className={styles.next}
            variant={step === 'abort' ? 'danger' : 'primary'}
            disabled={isIncomplete}
          >
            <span className="truncate">{spelledOut(label)}</span>
            <kbd aria-hidden>{MOD} ↵</kbd>
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

function Files({
  landing: { files, left_out },
  include,
  setInclude,
}: {
  landing: Landing;
  include: string[];
  setInclude(paths: string[]): void;
}) {
  return (
    <>
      {files.length > 0 && (
        <ul className={styles.output} aria-label="Files to commit">
          {files.slice(0, MAX_LISTED_FILES).map((file) => (
            <li key={file}>{spelledOut(file)}</li>
          ))}
          {files.length > MAX_LISTED_FILES && <li>and {counted(files.length - MAX_LISTED_FILES, 'more file')}</li>}
        </ul>
      )}
      {left_out.length > 0 && (
        <fieldset className={styles.leftOut}>
          <legend className={form.label}>Left out, unless you tick them</legend>
          {left_out.slice(0, MAX_LISTED_FILES).map(({ path, reason }) => (
            <label key={path} className={styles.option}>
              <input
                type="checkbox"
                disabled={reason === 'repository'}
                checked={include.includes(path)}
                onChange={({ target }) =>
                  setInclude(target.checked ? [...include, path] : include.filter((one) => one !== path))
                }
              />
              <code className="truncate">{spelledOut(path)}</code>
              <span className={form.hint}>{REASONS[reason]}</span>
            </label>
          ))}
        </fieldset>
      )}
    </>
  );
}
