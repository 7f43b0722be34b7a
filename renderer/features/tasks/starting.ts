// The New task form's state, and its start. Both outlive the form, which can be closed during a slow fetch.
import { createStore, useStore } from 'zustand';
import { messageOf } from '../../../protocol/errors';
import type { StartedTask } from '../../../protocol/tasks';
import { asTitle } from '../../../protocol/text';
import { type DraftKind, draftKey } from '../../ui/drafts';
import { closeDialog, reportFailure, useUi } from '../../ui/state';
import { useMachine } from '../machine/context';
import { draftsOf } from '../machine/draft-sync';
import { type Machine, perMachine } from '../machine/machine';
import { showWorkspace } from '../navigation/navigation';
import { choicesOf, type Edits, type Facts, requestOf, runCommandOf, type Texts } from './choices';

/** The name predates tasks, and is kept so that stored drafts still load. */
export const TASK_DRAFT: DraftKind = 'new-workspace';

interface FormState {
  edits: Edits;
  starting: { since: number; step: string } | null;
  /** Why the last start failed. */
  problem: string | null;
}

const storeOf = perMachine((machine) => {
  const store = createStore<FormState>(() => ({ edits: {}, starting: null, problem: null }));
  machine.on('task.progress', ({ step }) =>
    store.setState(({ starting }) => ({ starting: starting && { ...starting, step } })),
  );
  return store;
});

export const useFormState = <Value>(select: (state: FormState) => Value): Value =>
  useStore(storeOf(useMachine()), select);

export function edit(machine: Machine, change: Edits = {}): void {
  storeOf(machine).setState(({ edits }) => ({ edits: { ...edits, ...change }, problem: null }));
}

interface Start {
  /** The path is undefined while it is the last project's. */
  texts: Omit<Texts, 'path'> & { path: string | undefined };
  /** The loaded data that the form shows. The user may press Enter before it has loaded. */
  shown: Partial<Pick<Facts, 'defaults' | 'kinds'>>;
  /** Awaited before the agent starts, because an agent reads its hooks only at start-up. */
  beforeStart?(): Promise<void>;
}

async function send(machine: Machine, edits: Edits, { texts, shown, beforeStart }: Start): Promise<Started> {
  const { client } = machine;
  const [defaults, kinds] = await Promise.all([
    shown.defaults ?? client.call('task.defaults', {}),
    shown.kinds ?? client.call('agent.kinds', {}),
  ]);
  const path = texts.path ?? defaults.path;
  if (!path) throw new Error('choose the project’s folder');
  const folder = await client.call('folder.inspect', { path });
  if (!folder.exists) throw new Error(`there is no folder ${asTitle(path)}`);
  const choices = choicesOf(edits, { defaults, kinds, isRepository: folder.repository });
  const request = requestOf(choices, { ...texts, path });
  if (choices.place === 'new' && texts.branch) {
    const { branches } = await client.call('repository.branches', { path });
    if (branches.some(({ name, remote }) => name === (remote ? `${remote}/${texts.branch}` : texts.branch)))
      throw new Error(`there is already a branch ${texts.branch}; change the name, or choose Existing branch`);
  }
  await beforeStart?.();
  if (choices.agents.length > 0) {
    // If the form has no "Run after set-up" checkbox, `run` is left out, so that the remembered choice stays.
    const offersRun = choices.place !== 'folder' && runCommandOf(await client.call('project.commands', { path }));
    const task = await client.call('task.start', {
      ...request,
      progress: true,
      run: offersRun ? choices.run : undefined,
    });
    return { ...task, usedPrompt: true };
  }
  const shell = await client.call('workspace.create', { path, worktree: request.branch });
  return { attempts: [shell], warnings: shell.notes ?? [], usedPrompt: false };
}

interface Started extends Pick<StartedTask, 'warnings'> {
  attempts: { workspace_id: string }[];
  /** A shell takes no prompt, so the prompt is kept for the next task. */
  usedPrompt: boolean;
}

/** The core keeps the prompt of a task that failed. The form still has it, and would offer it a second time. */
async function discardCopyOf({ client }: Machine, prompt: string): Promise<void> {
  for (const unsent of await client.call('task.unsent', {}))
    if (unsent.prompt === prompt && unsent.pane_ids.length === 0) await client.call('task.discard', { id: unsent.id });
}

export const isTaskDialog = ({ dialog }: ReturnType<typeof useUi.getState>): boolean => dialog?.type === 'new-task';

export async function startTask(machine: Machine, start: Start): Promise<void> {
  const store = storeOf(machine);
  const { edits, starting } = store.getState();
  if (starting) return;
  store.setState({ starting: { since: Date.now(), step: 'Starting' }, problem: null });
  const drafts = draftsOf(machine);
  const typed = ['prompt', 'folder', 'branch'].map((field) => {
    const key = draftKey(TASK_DRAFT, field);
    return { field, key, text: drafts.get(key) };
  });
  const { dialog } = useUi.getState();
  const hasLeft = () => !!dialog && !isTaskDialog(useUi.getState());
  try {
    const { attempts, warnings, usedPrompt } = await send(machine, edits, start);
    for (const warning of warnings) reportFailure(warning);
    // A user who has left the dialog may be typing in another pane, which must keep the keyboard.
    if (attempts[0] && !hasLeft()) await showWorkspace(machine, attempts[0].workspace_id);
    // A dialog that was opened again meanwhile is for the next task.
    if (useUi.getState().dialog === dialog) closeDialog();
    // Another window may have begun the next prompt meanwhile.
    for (const { field, key, text } of typed)
      if (drafts.get(key) === text && (usedPrompt || field !== 'prompt')) drafts.set(key, '');
    store.setState({ edits: {}, starting: null });
  } catch (error) {
    await discardCopyOf(machine, start.texts.prompt).catch(() => {});
    const problem = `Not started: ${messageOf(error).replace(/\.?$/, '.')}`;
    store.setState({ starting: null, problem });
    if (hasLeft()) reportFailure(`${problem} New task still has your prompt.`);
  }
}
