import { RadioGroup } from 'radix-ui';
import { type KeyboardEvent, type ReactNode, type SyntheticEvent, useId, useState } from 'react';
import { messageOf } from '../../../protocol/errors';
import type { Result } from '../../../protocol/methods';
import { Button } from '../../ui/Button';
import { useDraft } from '../../ui/drafts';
import form from '../../ui/form.module.css';
import { Switch } from '../../ui/Switch';
import { useUi } from '../../ui/state';
import { useMachine } from '../machine/context';
import { useLookup } from '../machine/useLookup';
import { FolderField } from './FolderField';
import styles from './WorkspaceForm.module.css';

/** Stands for a plain shell. No kind of agent can have this name. */
const SHELL = '$shell';

function describe(folder: Result<'folder.inspect'> | undefined): string {
  if (!folder) return 'A project’s folder, on the machine that runs Codemux.';
  if (!folder.exists) return 'There is no such folder.';
  return folder.repository ? 'A git repository.' : 'Not a git repository.';
}

/** Enter submits from the prompt as from every other field, and Shift+Enter starts a new line. */
function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

interface Props {
  onCancel?(): void;
  /** Awaited before the agent starts, because an agent reads its hooks only at start-up. */
  beforeCreating?(): Promise<void>;
  /** More fields. */
  children?: ReactNode;
}

export function WorkspaceForm({ onCancel, beforeCreating, children }: Props) {
  const machine = useMachine();
  const id = useId();
  const [typedPath, setTypedPath] = useDraft('new-workspace', 'folder');
  const [branch, setBranch] = useDraft('new-workspace', 'branch');
  const [choice, setChoice] = useState<string>();
  const [wantsChat, setWantsChat] = useState(false);
  const [prompt, setPrompt] = useDraft('new-workspace', 'prompt');
  const [creating, setCreating] = useState(false);
  const [problem, setProblem] = useState('');

  const path = typedPath.trim();
  const folder = useLookup('folder.inspect', path ? { path } : null);
  const agents = useLookup('agent.kinds', {})?.filter(({ installed }) => installed);
  // Nothing is chosen for the user until the agents are known, which can wait on a slow login shell.
  const runs = choice ?? (agents ? (agents[0]?.kind ?? SHELL) : null);
  const agent = runs === SHELL ? null : runs;
  const canChat = agents?.some(({ kind, chat }) => kind === agent && chat) ?? false;
  const isChat = canChat && wantsChat;

  async function create(event: SyntheticEvent) {
    event.preventDefault();
    if (!path || creating) return;
    setCreating(true);
    try {
      if (beforeCreating && (await machine.client.call('folder.inspect', { path })).exists) await beforeCreating();
      await machine.client.call('workspace.create', {
        path,
        activate: true,
        worktree: (folder?.repository && branch.trim()) || undefined,
        ...(agent && { [isChat ? 'chat' : 'agent']: agent, prompt: prompt.trim() || undefined }),
      });
      setTypedPath('');
      setBranch('');
      // A shell takes no prompt, so the prompt is kept for the next workspace.
      if (agent) setPrompt('');
      useUi.setState({ dialog: null, page: null });
    } catch (error) {
      setProblem(messageOf(error));
    }
    setCreating(false);
  }

  return (
    <form className={styles.form} onSubmit={create} onChange={() => setProblem('')}>
      <FolderField path={typedPath} hint={describe(folder)} onChange={setTypedPath} />

      <label className={form.field}>
        <span className={form.label}>Worktree branch</span>
        <input
          className={form.input}
          placeholder={
            folder?.repository ? 'Optional: work on a new branch, in its own worktree' : 'For git repositories'
          }
          disabled={!folder?.repository}
          spellCheck={false}
          value={branch}
          onChange={(event) => setBranch(event.target.value)}
        />
      </label>

      <div className={form.field}>
        <span id={`${id}-runs`} className={form.label}>
          Start with
        </span>
        <RadioGroup.Root
          className={styles.choices}
          aria-labelledby={`${id}-runs`}
          value={runs}
          onValueChange={setChoice}
        >
          {[...(agents ?? []), { kind: SHELL, label: 'Shell' }].map(({ kind, label }) => (
            <RadioGroup.Item key={kind} className={styles.choice} value={kind}>
              {label}
            </RadioGroup.Item>
          ))}
          {!agents && <span className={form.hint}>Looking for agents…</span>}
          {agents?.length === 0 && <span className={form.hint}>No agent was found on your PATH.</span>}
        </RadioGroup.Root>
      </div>

      {agents?.some(({ chat }) => chat) && (
        <label className={styles.chat} htmlFor={`${id}-chat`}>
          <Switch id={`${id}-chat`} checked={isChat} disabled={!canChat} onCheckedChange={setWantsChat} />
          As a chat, in place of a terminal
        </label>
      )}

      <div className={form.field}>
        <label className={form.label} htmlFor={`${id}-prompt`}>
          First prompt
        </label>
        <textarea
          id={`${id}-prompt`}
          className={`${form.input} ${styles.prompt}`}
          placeholder={runs === SHELL ? 'For agents' : 'Optional: what should it do first?'}
          disabled={runs === SHELL}
          value={prompt}
          onChange={(event) => setPrompt(event.target.value)}
          onKeyDown={submitOnEnter}
        />
      </div>

      {children}
      {problem && (
        <p className={form.problem} role="alert">
          {problem}
        </p>
      )}
      <div className={form.actions}>
        {onCancel && (
          <Button large onClick={onCancel}>
            Cancel
          </Button>
        )}
        <Button large type="submit" variant="primary" disabled={!path || creating}>
          Create workspace
        </Button>
      </div>
    </form>
  );
}
