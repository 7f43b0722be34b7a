// Validates a request for a task before anything is created.
import path from 'node:path';
import { CodemuxError } from '../../../protocol/errors';
import { MAX_TASK_PROMPT_BYTES, TASK_PROMPT_TOO_LONG } from '../../../protocol/limits';
import type { Params } from '../../../protocol/methods';
import type { AgentChoice } from '../../../protocol/tasks';
import { asTitle } from '../../../protocol/text';
import type { Manifests } from '../../agents/manifests';
import type { Git } from '../../git/git';
import type { Launcher } from '../../panes/launcher';
import type { Panes } from '../../panes/panes';
import type { PaneContent } from '../../panes/record';
import { asPrompt } from '../../panes/send';
import type { SettingsFile } from '../../system/settings/settings-file';
import { existingFolder } from '../../workspaces/folders';
import { modeOf, planLaunch } from './agent-launch';
import type { LastChoices } from './last-choices';

type TaskRequest = Params<'task.start'>;

export interface TaskPlan {
  prompt: string;
  folder: string;
  project: string;
  /** The agent works in `folder` itself, and gets no worktree. */
  inPlace: boolean;
  /** The main checkout of the folder's repository, if it has one. */
  repository: string | undefined;
  agents: { choice: AgentChoice; content: PaneContent }[];
  warnings: string[];
}

interface Parts {
  launcher: Launcher;
  manifests: Manifests;
  git: Git;
  panes: Panes;
  settings: SettingsFile;
  lastChoices: LastChoices;
}

/** Without a prompt, the agent only starts. */
function checkedPrompt(text: string): string {
  const prompt = text.trim() && asPrompt(text).trim();
  if (Buffer.byteLength(prompt) > MAX_TASK_PROMPT_BYTES) throw new CodemuxError('limit', TASK_PROMPT_TOO_LONG);
  return prompt;
}

/**
 * A request that names no agent uses the last task's agent, but not its model or mode: a mode that skips approvals must
 * be requested each time.
 */
async function chosenAgents({ lastChoices, manifests }: Parts, request: TaskRequest): Promise<AgentChoice[]> {
  const given: Partial<AgentChoice>[] = request.agents?.length ? request.agents : [{}];
  const [last] = given.every(({ agent }) => agent) ? [] : (await lastChoices.defaults(!!request.chat)).agents;
  return given.map(({ agent = last?.agent, model, mode }) => {
    if (!agent) throw new CodemuxError('not_found', 'no agent that can take a task is on your PATH; install one');
    if (model && /^-|[\s\p{Cc}]/u.test(model)) {
      throw new CodemuxError('invalid_request', `"${asTitle(model)}" is not the name of a model; check it`);
    }
    return { agent: manifests.get(agent).agent, model, mode };
  });
}

/** An agent that could start another with fewer approvals would in effect approve for the user. */
function refuseSkippedApprovals({ manifests, settings }: Parts, request: TaskRequest, { agent, mode }: AgentChoice) {
  if (!request.by_agent || settings.current.agents_may_answer) return;
  if (!modeOf(manifests.get(agent), mode, !!request.chat)?.skips_approvals) return;
  const cause = `the mode ${mode} skips approvals, and an agent may not choose that for the user`;
  throw new CodemuxError('refused', `${cause}; leave the mode out, or ask the user to start the task`);
}

function checkInPlace({ in_place, base, branch }: TaskRequest, folder: string, agentCount: number): void {
  const wanted = agentCount > 1 ? 'each of several agents needs' : (base ?? branch) ? 'a base or a branch needs' : null;
  if (!wanted) return;
  if (in_place)
    throw new CodemuxError('invalid_request', `${wanted} a worktree, so the task cannot run in this folder`);
  const remedy = 'run git init there and commit, or start one agent in the folder itself';
  throw new CodemuxError('refused', `${folder} is not in a git repository, and ${wanted} a worktree; ${remedy}`);
}

export async function planTask(parts: Parts, request: TaskRequest): Promise<TaskPlan> {
  const prompt = checkedPrompt(request.prompt);
  const folder = existingFolder(request.path);
  const choices = await chosenAgents(parts, request);
  const agents: TaskPlan['agents'] = [];
  for (const choice of choices) {
    refuseSkippedApprovals(parts, request, choice);
    const { content } = await planLaunch(parts, choice, { prompt, chat: !!request.chat }, folder);
    agents.push({ choice, content });
  }
  parts.panes.checkRoom(agents.length);

  // A repository that git refuses to open is an error. It must not pass for a plain folder, in which the agent would
  // then work without a worktree.
  const repository = await (request.in_place ? parts.git.repositoryOf(folder) : parts.git.locate(folder));
  const inPlace = !!request.in_place || !repository;
  if (inPlace) checkInPlace(request, folder, agents.length);
  const warnings =
    inPlace && !request.in_place
      ? [`${folder} is not in a git repository, so the agent works in that folder itself.`]
      : [];
  const project = path.basename(repository?.root ?? folder) || folder;
  return { prompt, folder, project, inPlace, repository: repository?.root, agents, warnings };
}
