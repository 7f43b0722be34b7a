// The form of the New task dialog and of the first-run screen. Only the prompt needs typing.
import { type KeyboardEvent, type ReactNode, type SyntheticEvent, useEffect, useRef, useState } from 'react';
import { branchNameFor } from '../../../protocol/branch-name';
import type { UnsentPrompt } from '../../../protocol/tasks';
import { Button } from '../../ui/Button';
import { useDraft } from '../../ui/drafts';
import form from '../../ui/form.module.css';
import { Sentence } from '../integrations/Sentence';
import { useMachine, useView } from '../machine/context';
import { tildePath } from '../machine/names';
import { useLookup } from '../machine/useLookup';
import { AgentFields } from './AgentFields';
import { CommandFields } from './CommandFields';
import { type Choices, choicesOf } from './choices';
import { FolderField } from './FolderField';
import { PlaceFields } from './PlaceFields';
import { Row, Segments } from './Row';
import { StartProgress } from './StartProgress';
import { edit, startTask, TASK_DRAFT, useFormState } from './starting';
import styles from './TaskForm.module.css';
import { UnsentPrompts } from './UnsentPrompts';

/** Enter submits from the prompt as from every other field, and Shift+Enter starts a new line. */
function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

/**
 * The user's text for an auto-filled field. Undefined until the user edits the field. Clearing it counts as an edit.
 */
function useOverride(field: string): [string | undefined, (text: string) => void] {
  const [draft, setDraft] = useDraft(TASK_DRAFT, field);
  const [isEdited, setEdited] = useState(false);
  return [
    draft || (isEdited ? '' : undefined),
    (text) => {
      setEdited(true);
      setDraft(text);
    },
  ];
}

function submitLabel(choices: Choices | undefined): string {
  const count = choices?.agents.length ?? 1;
  if (count === 0) return 'Open shell';
  return count === 1 ? 'Start task' : `Start ${count} attempts`;
}

interface Props {
  onCancel?(): void;
  beforeStart?(): Promise<void>;
  /** More fields, which never scroll out of view. */
  children?: ReactNode;
}

export function TaskForm({ onCancel, beforeStart, children }: Props) {
  const machine = useMachine();
  const home = useView((view) => view.host.user_home);
  const { edits, starting, problem } = useFormState((state) => state);
  const [prompt, setPrompt] = useDraft(TASK_DRAFT, 'prompt');
  const [typedPath, setTypedPath] = useOverride('folder');
  const [branch, setBranch] = useOverride('branch');
  const promptField = useRef<HTMLTextAreaElement>(null);

  const defaults = useLookup('task.defaults', {});
  const kinds = useLookup('agent.kinds', {});
  const shownPath = typedPath ?? tildePath(defaults?.path ?? '', home);
  const path = typedPath?.trim() ?? defaults?.path;
  const folder = useLookup('folder.inspect', path ? { path } : null);
  // Most projects are repositories, so the form keeps that shape until it knows otherwise.
  const isRepository = !folder?.exists || folder.repository;
  const choices = defaults && kinds && choicesOf(edits, { defaults, kinds, isRepository });
  const repository = path && folder?.repository ? path : null;
  const focusPrompt = () => promptField.current?.focus();
  const isShell = choices?.agents.length === 0;

  useEffect(() => {
    const field = promptField.current;
    field?.focus();
    field?.setSelectionRange(field.value.length, field.value.length);
  }, []);

  function changePath(next: string) {
    setTypedPath(next);
    edit(machine, { base: undefined, existingBranch: undefined });
  }

  function takeUnsent(unsent: UnsentPrompt) {
    if (!prompt.trim()) changePath(tildePath(unsent.path, home));
    setPrompt(prompt.trim() ? `${prompt}\n\n${unsent.prompt}` : unsent.prompt);
    promptField.current?.focus();
  }

  function submit(event: SyntheticEvent) {
    event.preventDefault();
    // The other controls are disabled during the start, and would drop the focus.
    focusPrompt();
    const texts = { prompt: prompt.trim(), path: typedPath?.trim(), branch: branch?.trim() ?? '' };
    void startTask(machine, { texts, shown: { defaults, kinds }, beforeStart });
  }

  return (
    <form className={styles.form} onSubmit={submit} onChange={() => edit(machine)}>
      <textarea
        ref={promptField}
        className={`${form.input} ${styles.prompt}`}
        aria-label="Prompt"
        placeholder={isShell ? 'A shell takes no prompt' : 'What do you want done?'}
        readOnly={!!starting}
        value={prompt}
        onChange={({ target }) => setPrompt(target.value)}
        onKeyDown={submitOnEnter}
      />
      <div className={styles.scroller}>
        {!starting && <UnsentPrompts typed={prompt} onUse={takeUnsent} />}
        <fieldset className={styles.fields} disabled={!!starting}>
          <Row label="Project">
            <FolderField path={shownPath} folder={folder} onChange={changePath} />
          </Row>
          {choices ? (
            <>
              <AgentFields
                installed={kinds.filter(({ installed }) => installed)}
                choices={choices}
                onChange={(agents) => edit(machine, { agents })}
              />
              {!isShell && (
                <Row label="Open as">
                  <Segments
                    labels={{ terminal: 'Terminal', chat: 'Chat' }}
                    value={choices.chat ? 'chat' : 'terminal'}
                    enabled={choices.canChat ? ['terminal', 'chat'] : ['terminal']}
                    onChange={(view) => edit(machine, { chat: view === 'chat' })}
                  />
                </Row>
              )}
              {(path || typedPath !== undefined) && (
                <PlaceFields
                  repository={repository}
                  choices={choices}
                  branch={branch}
                  branchFromPrompt={isShell || !prompt.trim() ? '' : branchNameFor(prompt)}
                  onBranchChange={setBranch}
                />
              )}
              {repository && choices.place !== 'folder' && (
                <CommandFields path={repository} run={isShell ? null : choices.run} onAccepted={focusPrompt} />
              )}
            </>
          ) : (
            <Row label="Agents">
              <span className={`${styles.line} ${form.hint}`}>Looking for agents…</span>
            </Row>
          )}
        </fieldset>
      </div>
      {children}
      {problem && (
        <p className={`${form.problem} ${styles.problem}`} role="alert">
          <Sentence text={problem} />
        </p>
      )}
      <div className={styles.footer}>
        <div className={styles.status} role="status">
          {starting && <StartProgress />}
          {!starting &&
            (isShell
              ? prompt && 'The prompt is kept for your next task.'
              : 'Enter starts. Shift+Enter begins a new line.')}
        </div>
        {onCancel && (
          <Button large onClick={onCancel}>
            {starting ? 'Hide' : 'Cancel'}
          </Button>
        )}
        <Button large type="submit" variant="primary" disabled={!!starting}>
          {submitLabel(choices)}
        </Button>
      </div>
    </form>
  );
}
