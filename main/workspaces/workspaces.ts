// Creates workspaces and panes: adds them to the layout, and starts their processes.
// A method that takes a `WindowLayout` uses that window's selection, and without one the front window's.

import path from 'node:path';
import { CodemuxError } from '../../protocol/errors';
import type { Params, Result } from '../../protocol/methods';
import { asTitle } from '../../protocol/text';
import type { LayoutView } from '../../protocol/view';
import type { Git } from '../git/git';
import { isSameFolder } from '../git/project-folder';
import type { KeptChat } from '../panes/chat-keepers/wire';
import type { Launcher } from '../panes/launcher';
import type { Panes } from '../panes/panes';
import type { PaneContent } from '../panes/record';
import { isFolder } from '../system/files';
import { expandTilde } from '../system/home';
import { Queue } from '../system/queue';
import type { TerminalInfo } from '../terminals/types';
import type { FirstPaint } from './first-paint';
import type { FolderWatch } from './folder-watch';
import { existingFolder } from './folders';
import { activatePane, activeTabOf, addPane, addWorkspace, workspaceIdOf, workspaceIn } from './layout';
import type { LayoutStore } from './layout-store';
import { asName, asPaneName } from './names';
import { StartOrder } from './start-order';
import type { WindowLayout } from './window-sessions';
import type { Worktrees } from './worktrees';

interface Parts {
  layout: LayoutStore;
  panes: Panes;
  launcher: Launcher;
  git: Git;
  folders: FolderWatch;
  firstPaint: FirstPaint;
  worktrees: Worktrees;
}

export class Workspaces {
  private readonly openings = new Queue();

  constructor(private readonly parts: Parts) {
    const { layout, panes, folders, firstPaint } = parts;
    const isDue = ({ id }: { id: string }) => firstPaint.isDone || id === layout.current.active_workspace_id;
    const followFolders = () => folders.follow(layout.current.workspaces.filter(isDue).map(({ path }) => path));
    void firstPaint.done.then(followFolders);
    layout.changed.on(followFolders);
    followFolders();
    panes.updated.on((pane) => this.refresh(pane.workspaceId));
  }

  view(layout: WindowLayout = this.parts.layout): LayoutView {
    const { workspaces, active_workspace_id, sidebar } = layout.current;
    return {
      active_workspace_id,
      sidebar,
      workspaces: workspaces.map(
        ({
          id,
          name,
          project,
          path,
          repository,
          worktree_of,
          task,
          parked,
          muted,
          tabs,
          active_tab_id,
          setup,
          run,
        }) => ({
          ...{ id, name, project: asTitle(project), path, task, parked, muted, tabs, active_tab_id, setup, run },
          project_path: worktree_of ?? repository ?? path,
          worktree: worktree_of !== null,
          ...this.parts.folders.stateOf(path),
        }),
      ),
    };
  }

  async create(
    request: Params<'workspace.create'>,
    layout: WindowLayout = this.parts.layout,
  ): Promise<Result<'workspace.create'>> {
    const { panes, launcher, git, worktrees } = this.parts;
    const chosen = existingFolder(request.path);
    const { command, content } = await launcher.check(request, chosen);
    const repository = await git.repositoryOf(chosen);
    const project = path.basename(repository?.root ?? chosen) || chosen;
    panes.checkRoom();
    const worktree = request.worktree ? await worktrees.create({ folder: chosen, branch: request.worktree }) : null;
    const place = worktree?.place ?? { project, path: chosen, repository: repository?.root, worktree_of: null };
    let pane: { id: string };
    try {
      pane = layout.change((draft) => {
        const workspace = addWorkspace(draft, { name: asName(request.name), ...place });
        const added = addPane(draft, workspace.id, { name: null, content });
        if (request.activate) activatePane(draft, added.id);
        return added;
      });
    } catch (error) {
      await worktree?.rollBack();
      throw error;
    }
    worktree?.keep();
    await panes.get(pane.id).start({ command, cwd: place.path, prompt: request.prompt });
    return { workspace_id: workspaceIdOf(pane.id), pane_id: pane.id, ...(worktree && { notes: worktree.notes }) };
  }

  /** Shows the folder's workspace, creating one if needed. Calls are queued, so that two calls create only one. */
  open(typed: string): Promise<void> {
    return this.openings.run(() => this.showOrCreate(typed));
  }

  private async showOrCreate(typed: string): Promise<void> {
    const folder = existingFolder(typed);
    const isThere = ({ path }: { path: string }) => isFolder(path) && isSameFolder(path, folder);
    const workspace = this.parts.layout.current.workspaces.find(isThere);
    if (!workspace) await this.create({ path: folder, activate: true });
    else this.show(workspace.id);
  }

  show(id: string, layout: WindowLayout = this.parts.layout): void {
    layout.changeEvenIfUnsaved((draft) => {
      draft.active_workspace_id = workspaceIn(draft, id).id;
    });
    this.refresh(id);
  }

  /** Reads the workspace's git state again soon, because its files may have changed. */
  refresh(id: string): void {
    const workspace = this.parts.layout.current.workspaces.find((candidate) => candidate.id === id);
    if (workspace) this.parts.folders.markStale(workspace.path);
  }

  async createPane(
    request: Params<'pane.create'>,
    layout: WindowLayout = this.parts.layout,
  ): Promise<{ pane_id: string }> {
    const { panes, launcher } = this.parts;
    const caller = panes.byCaller(request.caller);
    const workspaceId = request.workspace_id ?? caller?.workspaceId ?? layout.current.active_workspace_id;
    if (!workspaceId)
      throw new CodemuxError('not_found', 'there is no workspace yet', {
        cli: 'make one with codemux workspace new',
        window: 'start a task first',
      });
    const workspace = workspaceIn(layout.current, workspaceId);
    const besideId = caller?.workspaceId === workspaceId ? caller.id : activeTabOf(workspace)?.active_pane_id;
    const cwd = besideId ? await panes.get(besideId).currentFolder() : workspace.path;
    const { command, content } = await launcher.check(request, cwd);
    panes.checkRoom();
    const split = request.split && besideId ? { pane_id: besideId, direction: request.split } : undefined;
    const pane = layout.change((draft) => {
      const added = addPane(draft, workspaceId, { name: asPaneName(request.name), split, content });
      if (request.activate) activatePane(draft, added.id);
      return added;
    });
    panes.get(pane.id).isDrivenByAgent = !!request.by_agent;
    await panes.get(pane.id).start({ command, cwd, size: request.size, prompt: request.prompt });
    return { pane_id: pane.id };
  }

  /**
   * At start-up, reconnects each pane to its running terminal or starts a new one. Panes on screen go first.
   * Resolves once the panes have applied the events that were kept for them.
   */
  async restorePanes(survivors: TerminalInfo[], autoResume: boolean): Promise<void> {
    const { layout, panes } = this.parts;
    for (const terminalId of layout.current.closed_terminals) panes.discard(terminalId);
    this.recover('Recovered terminals', survivors);
    const order = new StartOrder(layout, this.parts.firstPaint.done);
    await Promise.all(
      panes
        .all()
        .map((pane) => pane.restore({ autoResume, schedule: (start) => order.schedule(pane.workspaceId, start) })),
    );
  }

  /** Opens the chats whose agents still run, unless they are open or the user has closed them. */
  async recoverChats(running: KeptChat[]): Promise<void> {
    const { panes } = this.parts;
    const chats = running.map(({ terminalId: id, cwd, agent }) => ({
      id,
      cwd,
      content: { kind: 'chat' as const, agent },
    }));
    const recovered = this.recover('Recovered chats', chats).map((id) => panes.byTerminal(id));
    await Promise.all(recovered.map((pane) => pane?.kind === 'chat' && pane.restore()));
  }

  /** What runs but is missing from the layout still holds the user's work, so it gets a new workspace. Returns its ids. */
  private recover(name: string, running: { id: string; cwd?: string | null; content?: PaneContent }[]): string[] {
    const { layout, panes } = this.parts;
    const orphans = running.filter(({ id }) => !panes.byTerminal(id) && !layout.current.closed_terminals.includes(id));
    if (orphans.length === 0) return [];
    const folder = orphans[0]?.cwd ?? expandTilde('~');
    layout.changeEvenIfUnsaved((draft) => {
      const fields = { name, project: path.basename(folder), path: folder, worktree_of: null };
      const { id } = addWorkspace(draft, fields);
      for (const orphan of orphans) addPane(draft, id, { name: null, terminal_id: orphan.id, content: orphan.content });
    });
    return orphans.map(({ id }) => id);
  }
}
