// Workspaces and their tabs, and the folders and agents that the New task form offers.

import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { messageOf } from '../../../protocol/errors';
import { setupAdvice } from '../../../protocol/project-commands';
import { byPriority } from '../../../protocol/status';
import type { Git } from '../../git/git';
import type { Launcher } from '../../panes/launcher';
import type { Panes } from '../../panes/panes';
import { runningInPanes } from '../../panes/running';
import { hasUnseenResult } from '../../status/describe';
import { isFolder } from '../../system/files';
import type { Handlers } from '../../system/rpc/connection';
import type { ClosedList } from '../../workspaces/closed';
import type { FolderWatch } from '../../workspaces/folder-watch';
import { completeFolder, resolveFolder } from '../../workspaces/folders';
import { activateTab, activeTabOf, mapTree, moveTab, tabIn, workspaceIn } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';
import { asName } from '../../workspaces/names';
import type { WindowSessions } from '../../workspaces/window-sessions';
import type { Workspaces } from '../../workspaces/workspaces';
import type { Attention } from '../attention/attention';
import type { ChecksService } from '../checks';
import type { ConflictsService } from '../conflicts';
import type { Feature } from '../feature';
import type { Host } from '../host';
import type { Ports } from '../ports/ports';
import type { PullRequests } from '../pull-requests/pull-requests';
import type { ScriptsService } from '../scripts';

interface Dependencies {
  sessions: WindowSessions;
  host: Host;
  layout: LayoutStore;
  workspaces: Workspaces;
  folders: FolderWatch;
  closed: ClosedList;
  git: Git;
  launcher: Launcher;
  panes: Panes;
  attention: Attention;
  ports: Pick<Ports, 'current'>;
  pullRequests: Pick<PullRequests, 'of'>;
  scripts: ScriptsService;
  checks: ChecksService;
  conflicts: ConflictsService;
}

export function start({
  sessions,
  host,
  layout,
  workspaces,
  folders,
  closed,
  git,
  launcher,
  panes,
  attention,
  ports,
  pullRequests,
  scripts,
  checks,
  conflicts,
}: Dependencies): Feature {
  const panesOf = (id: string) => workspaceIn(layout.current, id).panes.map((pane) => panes.get(pane.id));

  const handlers: Partial<Handlers> = {
    'workspace.create': async (request, window) => {
      const made = await workspaces.create(request, sessions.layoutOf(window));
      if (!request.worktree) return made;
      await scripts.setUp(made.workspace_id);
      const setup = scripts.setupOf(made.workspace_id);
      const advice = setup && setupAdvice(made.workspace_id, setup);
      return { ...made, notes: [...(made.notes ?? []), ...(advice ? [advice] : [])] };
    },
    'workspace.list': async () => {
      const checkOf = async ({ id }: { id: string }) => [id, await checks.stateOf(id)] as const;
      const [listening, checked] = await Promise.all([
        ports.current(),
        Promise.all(layout.current.workspaces.map(checkOf)).then(Object.fromEntries),
      ]);
      return workspaces.view().workspaces.map(({ id, tabs: _, active_tab_id: __, ...described }) => {
        const own = panesOf(id);
        return {
          workspace_id: id,
          ...described,
          status: own.map((pane) => pane.state.shown.status).sort(byPriority)[0] ?? 'idle',
          unseen: own.some((pane) => hasUnseenResult(pane.state)),
          active: id === layout.current.active_workspace_id,
          pane_ids: own.map((pane) => pane.id),
          ports: listening[id] ?? [],
          pull_request: pullRequests.of(id),
          check: checked[id] ?? null,
          conflicts: conflicts.of(id),
        };
      });
    },
    'workspace.rename': ({ workspace_id, name }) =>
      layout.change((draft) => {
        workspaceIn(draft, workspace_id).name = asName(name);
      }),
    'workspace.activate': ({ workspace_id }, window) => {
      const own = sessions.layoutOf(window);
      workspaces.show(workspace_id, own);
      const tab = activeTabOf(workspaceIn(own.current, workspace_id));
      if (tab) attention.lookAtTab(tab);
    },
    'workspace.risks': async ({ workspace_id }) => ({
      running: await runningInPanes(panesOf(workspace_id)),
      ...(await closed.closing.worktreeRisks(workspace_id)),
    }),

    'tab.activate': ({ tab_id }, window) => {
      const tab = sessions.layoutOf(window).changeEvenIfUnsaved((draft) => activateTab(draft, tab_id));
      attention.lookAtTab(tab);
    },
    'tab.rename': ({ tab_id, name }) =>
      layout.change((draft) => {
        tabIn(draft, tab_id).name = asName(name);
      }),
    'tab.move': ({ tab_id, index }) => layout.change((draft) => moveTab(draft, tab_id, index)),
    'tab.zoom': ({ tab_id, zoomed }, window) =>
      sessions.layoutOf(window).changeEvenIfUnsaved((draft) => {
        tabIn(draft, tab_id).zoomed = zoomed;
      }),
    'tab.resize': ({ tab_id, split_id, ratio }) =>
      layout.changeEvenIfUnsaved((draft) => {
        const tab = tabIn(draft, tab_id);
        tab.root = mapTree(tab.root, (node) =>
          node.type === 'split' && node.id === split_id ? { ...node, ratio } : node,
        );
      }),

    'folder.pick': async () => {
      const lastProject = layout.current.recent_folders.find(isFolder);
      return { path: await host.pickFolder(lastProject ? dirname(lastProject) : homedir()) };
    },
    'folder.suggest': async ({ typed }) => ({
      paths: typed ? await completeFolder(typed) : layout.current.recent_folders.filter(isFolder),
    }),
    'folder.inspect': async ({ path }) => {
      const folder = resolveFolder(path);
      return git.locate(folder).then(
        (location) => ({ exists: isFolder(folder), repository: location !== null }),
        (error) => ({ exists: true, repository: true, problem: messageOf(error) }),
      );
    },
    'agent.kinds': () => launcher.agents(),
  };

  return {
    handlers,
    window: {
      snapshot: (window) => ({ layout: workspaces.view(sessions.layoutOf(window)) }),
      subscribe: (window) =>
        [layout, folders].map(({ changed }) =>
          changed.on(() => window.send({ event: 'layout', data: workspaces.view(sessions.layoutOf(window)) })),
        ),
    },
  };
}
