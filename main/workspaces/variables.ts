// CODEMUX_PORT and CODEMUX_ROOT, the variables that all of a workspace's commands get.
import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Git } from '../git/git';
import { listeners } from '../system/processes';
import { batched } from '../system/processes/batch';
import type { ClosedStore } from './closed/closed-store';
import type { Workspace } from './layout';
import type { LayoutStore } from './layout-store';

const BLOCK_SIZE = 10;
/**
 * The first port of each block, from 20000 to 29990. Browsers refuse some ports up to 10080, Kubernetes uses those from
 * 30000, and the ephemeral ports begin at 32768 on Linux and at 49152 on macOS and Windows.
 */
const BLOCKS = Array.from({ length: 1000 }, (_, index) => 20_000 + index * BLOCK_SIZE);
/** A terminal must still open in a repository where git hangs. */
const GIT_ANSWERS_WITHIN_MS = 3000;

interface Parts {
  layout: Pick<LayoutStore, 'current' | 'changeEvenIfUnsaved'>;
  closed: Pick<ClosedStore, 'all' | 'updateEvenIfUnsaved'>;
  git: Pick<Git, 'repositoryOf'>;
}

export class WorkspaceVariables {
  /** The lookups of a folder's main checkout that are under way. Panes that start together share one. */
  private readonly lookups = new Map<string, Promise<string>>();

  constructor(private readonly parts: Parts) {}

  /** The variables of an open workspace, or of one that is closed and can still be reopened. */
  async of(id: string): Promise<Record<string, string>> {
    const workspace = this.find(id);
    if (!workspace) return {};
    const [root] = await Promise.all([this.rootOf(workspace), workspace.first_port ?? this.assignBlocks()]);
    const port = this.find(id)?.first_port;
    return { CODEMUX_ROOT: root, ...(port && { CODEMUX_PORT: String(port) }) };
  }

  private find(id: string): Workspace | undefined {
    const hasId = (workspace: Workspace) => workspace.id === id;
    return this.parts.layout.current.workspaces.find(hasId) ?? this.closedWorkspaces().map(toWorkspace).find(hasId);
  }

  /** The most recently closed comes first. */
  private closedWorkspaces() {
    return this.parts.closed.all().filter((record) => record.kind === 'workspace');
  }

  private async rootOf({ path, worktree_of }: Workspace): Promise<string> {
    if (worktree_of) return worktree_of;
    const lookup =
      this.lookups.get(path) ??
      this.parts.git
        .repositoryOf(path)
        .then((repository) => repository?.root ?? path)
        .catch(() => path)
        .finally(() => this.lookups.delete(path));
    this.lookups.set(path, lookup);
    return Promise.race([lookup, sleep(GIT_ANSWERS_WITHIN_MS, path, { ref: false })]);
  }

  /** Gives a block to every open workspace that has none, in one save. */
  private readonly assignBlocks = batched(async () => {
    const inUse = new Set((await listeners())?.map(({ port }) => port - (port % BLOCK_SIZE)));
    const { layout, closed } = this.parts;
    const reserved = this.closedWorkspaces();
    const taken = new Set([...layout.current.workspaces, ...reserved.map(toWorkspace)].map((one) => one.first_port));
    const free = BLOCKS.filter((port) => !inUse.has(port) && !taken.has(port));
    // A random block is unlikely to clash with another user's Codemux, or to have old site data in the browser.
    const takeFree = () => (free.length > 0 ? free.splice(randomInt(free.length), 1)[0] : undefined);
    const takeFromOldestClosed = () => {
      const index = reserved.findLastIndex(({ workspace }) => workspace.first_port && !inUse.has(workspace.first_port));
      const [oldest] = index === -1 ? [] : reserved.splice(index, 1);
      if (oldest) closed.updateEvenIfUnsaved({ ...oldest, workspace: { ...oldest.workspace, first_port: null } });
      return oldest?.workspace.first_port ?? null;
    };
    layout.changeEvenIfUnsaved(({ workspaces }) => {
      for (const workspace of workspaces) workspace.first_port ??= takeFree() ?? takeFromOldestClosed();
    });
  });
}

const toWorkspace = (record: { workspace: Workspace }) => record.workspace;
