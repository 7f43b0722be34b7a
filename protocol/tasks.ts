// A task is one prompt, given to one agent or to several. Each agent's attempt has a workspace of its own.
import * as z from 'zod';
import { MAX_ATTEMPTS } from './limits';
import { action, callerAndAgent, id, path, returning, targeted, text, timeout_ms } from './method-parts';
import type { SendResult } from './send';

/** One agent of a task. Without `model` or `mode`, the agent's own configuration decides. */
export const agentChoiceSchema = z.object({ agent: id, model: id.optional(), mode: id.optional() });
export type AgentChoice = z.infer<typeof agentChoiceSchema>;

/** What a workspace knows of the task that it was made for. */
export interface WorkspaceTask {
  /** The attempts at one task share this id. */
  id: string;
  /** The start of the prompt, on one line. */
  prompt: string;
  /** The kind of agent that makes this attempt. */
  agent: string;
  /** Absent unless the task chose a model for that agent. */
  model?: string;
}

export interface Attempt {
  workspace_id: string;
  /** The agent's pane. It exists at once, although the agent starts only after the set-up. */
  pane_id: string;
  agent: string;
  /** Null outside a git repository. */
  branch: string | null;
  path: string;
}

export interface StartedTask {
  attempts: Attempt[];
  /** Sentences for the user, such as that the base could not be fetched. */
  warnings: string[];
}

/** The choices of the last task. Before the first task: the latest project, and the first installed agent. */
export interface TaskDefaults {
  path: string | null;
  agents: AgentChoice[];
  chat: boolean;
  in_place: boolean;
  run: boolean;
}

/** A task's prompt that no agent has, and that Codemux keeps until the user uses or discards it. */
export interface UnsentPrompt {
  id: string;
  prompt: string;
  /** The folder that the task was for. */
  path: string;
  /** Unix milliseconds. */
  created_at: number;
  /** The panes whose agent ended before it took the prompt. Empty if the task has no open workspace. */
  pane_ids: string[];
}

export const taskMethods = {
  /**
   * Starts a task: for each agent a worktree, its set-up, and then the agent with the prompt. Returns once the
   * workspaces exist. If one of them cannot be made, none is. Where no agent is named, it uses the last agent.
   * `in_place` makes no worktree. `run` also starts the project's run command after the set-up. With an empty prompt,
   * the agent only starts. Leave `branch` out to get a free name that is made from the prompt.
   */
  'task.start': returning<StartedTask>()({
    prompt: text,
    path,
    agents: z.array(agentChoiceSchema.partial()).max(MAX_ATTEMPTS).optional(),
    chat: z.boolean().optional(),
    base: id.optional(),
    branch: id.optional(),
    in_place: z.boolean().optional(),
    run: z.boolean().optional(),
    activate: z.boolean().optional(),
    /** For a client that shows the panes: it gets `task.progress` events, and the reply as soon as the panes exist. */
    progress: z.boolean().optional(),
    ...callerAndAgent,
  }),
  'task.defaults': returning<TaskDefaults>()({}),
  /** Waits until the turn for a task's prompt has ended, or until that turn or the set-up before it needs the user. */
  'task.wait': returning<SendResult>()({ ...targeted, timeout_ms }),
  /** The newest comes first. */
  'task.unsent': returning<UnsentPrompt[]>()({}),
  /** Starts the agent again, in a pane that `task.unsent` names. */
  'task.retry': action(targeted),
  /** Forgets an unsent prompt. */
  'task.discard': action({ id }),
};
