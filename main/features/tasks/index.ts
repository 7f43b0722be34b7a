// Starts a task in one step: for each agent a worktree, its set-up, and then the agent with the prompt.
import path from 'node:path';
import type { Manifests } from '../../agents/manifests';
import type { Git } from '../../git/git';
import type { Launcher } from '../../panes/launcher';
import { awaitEndOfTurn } from '../../panes/outcome';
import type { Panes } from '../../panes/panes';
import type { ResolveTarget } from '../../panes/targets';
import { waitLimits } from '../../panes/wait';
import type { HomePaths } from '../../system/home';
import type { Notices } from '../../system/notices';
import type { Handlers } from '../../system/rpc/connection';
import type { SettingsFile } from '../../system/settings/settings-file';
import type { ClosedList } from '../../workspaces/closed';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { WindowSessions } from '../../workspaces/window-sessions';
import type { Worktrees } from '../../workspaces/worktrees';
import type { Feature } from '../feature';
import type { ScriptsService } from '../scripts';
import { Attempts } from './attempts';
import { createTask } from './creation';
import { LastChoices } from './last-choices';
import { planTask } from './plan';
import { TaskRecords } from './records';
import { Unsent } from './unsent';

interface Dependencies {
  paths: HomePaths;
  notices: Notices;
  settings: SettingsFile;
  layout: LayoutStore;
  sessions: WindowSessions;
  panes: Panes;
  launcher: Launcher;
  manifests: Manifests;
  git: Git;
  worktrees: Worktrees;
  closed: ClosedList;
  scripts: ScriptsService;
  resolve: ResolveTarget;
}

export function start(services: Dependencies): Feature {
  const { paths, notices, sessions, resolve } = services;
  const records = new TaskRecords(path.join(paths.home, 'tasks'), notices);
  const lastChoices = new LastChoices(path.join(paths.home, 'last-task.json'), services);
  const parts = { ...services, records, lastChoices };
  const unsent = new Unsent(parts);
  unsent.recover();
  const attempts = new Attempts(parts);

  const handlers: Partial<Handlers> = {
    'task.start': async (request, window) => {
      const plan = await planTask(parts, request);
      const onStep = (step: string) => request.progress && window.send({ event: 'task.progress', data: { step } });
      const task = await createTask(parts, plan, request, sessions.layoutOf(window), onStep).finally(() =>
        unsent.dropRepeats(),
      );
      const { chat = false, in_place = false, run } = request;
      // A task that an agent starts must not change the user's remembered choices.
      if (!request.by_agent) {
        lastChoices.remember({
          path: plan.folder,
          agents: plan.agents.map(({ choice }) => choice),
          chat,
          // A task outside a repository, or without a prompt, does not change the remembered `in_place` choice.
          in_place: plan.repository && plan.prompt ? in_place : undefined,
          run,
        });
      }
      if (request.progress) return task;
      const notes = await Promise.all(task.attempts.map(({ pane_id }) => attempts.whenBegun(pane_id)));
      return { ...task, warnings: [...task.warnings, ...new Set(notes.flat())] };
    },
    'task.defaults': () => lastChoices.defaults(),
    'task.wait': (request, { signal }) => awaitEndOfTurn(resolve(request), waitLimits(signal, request.timeout_ms)),
    'task.retry': (request) => attempts.retry(resolve(request)),
    'task.unsent': () => unsent.list(),
    'task.discard': ({ id }) => unsent.discard(id),
  };
  return { handlers, stop: () => attempts.stop() };
}
