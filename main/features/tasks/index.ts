// Starts a task in one step.
import { branchNameFor } from '../../../protocol/branch-name';
import type { AgentChoice, Attempt } from '../../../protocol/tasks';
import { asTitle } from '../../../protocol/text';
import type { Launcher } from '../../panes/launcher';
import { newId } from '../../system/ids';
import { workspaceIn } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { WindowSessions } from '../../workspaces/window-sessions';
import type { Workspaces } from '../../workspaces/workspaces';
import type { Feature } from '../feature';

interface Dependencies {
  layout: LayoutStore;
  sessions: WindowSessions;
  workspaces: Workspaces;
  launcher: Launcher;
}

export function start({ layout, sessions, workspaces, launcher }: Dependencies): Feature {
  const firstInstalled = async (): Promise<AgentChoice[]> =>
    (await launcher.agents()).flatMap(({ kind, installed }) => (installed ? { agent: kind } : [])).slice(0, 1);
  return {
    handlers: {
      'task.defaults': async () => ({
        path: layout.current.recent_folders[0] ?? null,
        agents: await firstInstalled(),
        ...{ chat: false, in_place: false, run: false },
      }),
      'task.start': async (request, window) => {
        const { prompt, path, activate, agents = await firstInstalled() } = request;
        const id = newId();
        const attempts: Attempt[] = [];
        for (const { agent } of agents) {
          const name = request.branch ?? branchNameFor(prompt);
          const worktree = request.in_place ? undefined : agents.length > 1 ? `${name}-${agent}` : name;
          const launch = request.chat ? { chat: agent } : { agent };
          const made = await workspaces.create(
            { path, prompt, worktree, activate, ...launch },
            sessions.layoutOf(window),
          );
          const workspace = layout.change((draft) =>
            Object.assign(workspaceIn(draft, made.workspace_id), { task: { id, prompt: asTitle(prompt), agent } }),
          );
          attempts.push({ ...made, agent, branch: worktree ?? null, path: workspace.path });
        }
        return { attempts, warnings: [] };
      },
    },
  };
}
