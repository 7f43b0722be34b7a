// Makes a task: saves its prompt, makes its worktrees, and adds all its workspaces to the layout in one change.
import { CodemuxError, messageOf } from '../../../protocol/errors';
import type { Params } from '../../../protocol/methods';
import type { Attempt, StartedTask } from '../../../protocol/tasks';
import { asTitle, oneLine } from '../../../protocol/text';
import type { Git } from '../../git/git';
import { newTerminalId } from '../../panes/record';
import { newId } from '../../system/ids';
import { activatePane, addPane, addWorkspace, type Layout } from '../../workspaces/layout';
import type { WindowLayout } from '../../workspaces/window-sessions';
import type { Worktrees } from '../../workspaces/worktrees';
import { makePlaces, type Place, rollBackAll } from './places';
import type { TaskPlan } from './plan';
import type { TaskRecord, TaskRecords } from './records';

/** The title is also the heading of a notification. */
const MAX_CARD_TITLE_CHARS = 70;

interface Parts {
  git: Git;
  worktrees: Worktrees;
  records: TaskRecords;
}

const titleOf = (prompt: string) => oneLine(prompt.split('\n', 1)[0] ?? '', MAX_CARD_TITLE_CHARS);

function addAttempts(layout: Layout, task: TaskRecord, plan: TaskPlan, places: Place[]): Attempt[] {
  const attempts = places.map(({ place, branch }, index): Attempt => {
    const { agent = '', model, terminal_id } = task.attempts[index] ?? {};
    const workspace = addWorkspace(layout, { name: titleOf(task.prompt) || null, ...place });
    workspace.task = { id: task.id, prompt: asTitle(task.prompt), agent, model };
    const pane = addPane(layout, workspace.id, { name: null, terminal_id, content: plan.agents[index]?.content });
    return { workspace_id: workspace.id, pane_id: pane.id, agent, branch, path: place.path };
  });
  // Each new workspace went to the top, but the attempts should read in the order of their agents.
  layout.workspaces.unshift(...layout.workspaces.splice(0, attempts.length).reverse());
  return attempts;
}

/** If this rejects, nothing is left of the task but its saved prompt. */
export async function createTask(
  parts: Parts,
  plan: TaskPlan,
  request: Params<'task.start'>,
  layout: WindowLayout,
  onStep: (step: string) => void,
): Promise<StartedTask> {
  const task: TaskRecord = {
    ...{ id: newId(), prompt: plan.prompt, path: plan.folder, chat: !!request.chat, run: !!request.run },
    ...{ created_at: Date.now(), making: true, taken: false },
    attempts: plan.agents.map(({ choice }) => ({ ...choice, terminal_id: newTerminalId(), launched: false })),
  };
  parts.records.save(task);
  let places: Place[] = [];
  try {
    const made = await makePlaces(parts, plan, request, onStep);
    places = made.places;
    const attempts = layout.change((draft) => {
      const added = addAttempts(draft, task, plan, places);
      if (request.activate && added[0]) activatePane(draft, added[0].pane_id);
      return added;
    });
    for (const place of places) place.keep();
    return { attempts, warnings: [...plan.warnings, ...made.warnings] };
  } catch (error) {
    await rollBackAll(places);
    if (plan.agents.length === 1 || !(error instanceof CodemuxError)) throw error;
    throw new CodemuxError(error.code, `none of the ${plan.agents.length} attempts was started: ${messageOf(error)}`);
  } finally {
    parts.records.update(task.id, { making: false });
  }
}
