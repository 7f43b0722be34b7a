// The saved layout, and the edits to it. Each edit changes a draft that `LayoutStore` then saves.
import * as z from 'zod';
import { CodemuxError } from '../../protocol/errors';
import { SIDEBAR_WIDTH } from '../../protocol/inbox';
import { type Direction, paneIdsOf, type SplitNode, type Tab } from '../../protocol/layout';
import { SETUP_STATES } from '../../protocol/project-commands';
import {
  newTerminalId,
  type PaneContent,
  type PaneRecord,
  paneRecordSchema,
  paneRecordV1Schema,
  terminalIdSchema,
} from '../panes/record';

export const LAYOUT_VERSION = 2;
const RECENT_KEPT = 12;
const EARLIER_CLOSES_KEPT = 20;
const FIRST_SIDEBAR = { width: SIDEBAR_WIDTH.initial, collapsed: false };

const nodeSchema: z.ZodType<SplitNode> = z.lazy(() =>
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('pane'), pane_id: z.string() }),
    z.object({
      type: z.literal('split'),
      id: z.string(),
      direction: z.enum(['right', 'down']),
      ratio: z.number(),
      first: nodeSchema,
      second: nodeSchema,
    }),
  ]),
);

const name = z.string().nullable();
export const tabSchema = z.object({
  id: z.string(),
  name,
  root: nodeSchema,
  active_pane_id: z.string(),
  zoomed: z.boolean(),
});
export const workspaceSchema = z.object({
  id: z.string(),
  name,
  project: z.string(),
  path: z.string(),
  /** The main checkout of the repository that `path` was in when it was opened. */
  repository: z.string().optional(),
  /** For a worktree that Codemux made, the repository that it belongs to. */
  worktree_of: z.string().nullable(),
  /** The top of that worktree, if `path` is a folder inside it. Read it with `worktreeFolderOf`. */
  worktree_top: z.string().optional(),
  task: z
    .object({ id: z.string(), prompt: z.string(), agent: z.string(), model: z.string().optional() })
    .nullable()
    .default(null),
  parked: z.object({ since: z.number(), until: z.number().nullable() }).nullable().default(null),
  muted: z.boolean().default(false),
  /** The first of its ten ports. `WorkspaceVariables` assigns it when it is first needed. */
  first_port: z.int().nullable().default(null),
  setup: z
    .object({ state: z.enum(SETUP_STATES), message: z.string(), since: z.number(), pane_id: z.string().nullable() })
    .nullable()
    .default(null),
  run: z.object({ pane_id: z.string(), running: z.boolean() }).nullable().default(null),
  tabs: z.array(tabSchema),
  active_tab_id: z.string().nullable(),
  panes: z.array(paneRecordSchema),
  /** Ids are never reused, so these counters only grow. */
  last_tab: z.int(),
  last_pane: z.int(),
});

export const layoutSchema = z.object({
  workspaces: z.array(workspaceSchema),
  /**
   * The active workspace, the sidebar, and each active tab, active pane and zoom are the selection of the window that
   * the user was in last. See `WindowSessions`.
   */
  active_workspace_id: z.string().nullable(),
  sidebar: z.object({ width: z.number(), collapsed: z.boolean() }).default(FIRST_SIDEBAR),
  last_workspace: z.int(),
  recent_folders: z.array(z.string()),
  /** The terminals of recently closed panes. The next start ends any of them that a crash left running. */
  closed_terminals: z.array(terminalIdSchema),
});
export type Layout = z.infer<typeof layoutSchema>;
export type Workspace = z.infer<typeof workspaceSchema>;

const layoutV1Schema = layoutSchema
  .extend({
    version: z.literal(1),
    workspaces: z.array(workspaceSchema.extend({ panes: z.array(paneRecordV1Schema) })),
  })
  .transform(({ version: _, ...layout }) => layout);

/** Reads a stored layout of any version as today's. Version 2 added the `kind` of a pane. */
export const storedLayoutSchema: z.ZodType<Layout> = z.union([layoutV1Schema, layoutSchema]);

export const EMPTY_LAYOUT: Layout = {
  workspaces: [],
  active_workspace_id: null,
  sidebar: FIRST_SIDEBAR,
  last_workspace: 0,
  recent_folders: [],
  closed_terminals: [],
};

export const workspaceIdOf = (tabOrPaneId: string): string => tabOrPaneId.split(':')[0] ?? '';

export function workspaceIn(layout: Layout, id: string): Workspace {
  const workspace = layout.workspaces.find((candidate) => candidate.id === id);
  if (!workspace)
    throw new CodemuxError('not_found', `there is no workspace ${id}`, { cli: 'see codemux workspace list' });
  return workspace;
}

export function tabIn(layout: Layout, id: string): Tab {
  const tab = workspaceIn(layout, workspaceIdOf(id)).tabs.find((candidate) => candidate.id === id);
  if (!tab) throw new CodemuxError('not_found', `there is no tab ${id}`);
  return tab;
}

export function locate(layout: Layout, paneId: string): { workspace: Workspace; tab: Tab; pane: PaneRecord } {
  const workspace = workspaceIn(layout, workspaceIdOf(paneId));
  const tab = workspace.tabs.find(({ root }) => paneIdsOf(root).includes(paneId));
  const pane = workspace.panes.find(({ id }) => id === paneId);
  if (!tab || !pane)
    throw new CodemuxError('not_found', `there is no pane ${paneId}`, { cli: 'see codemux pane list' });
  return { workspace, tab, pane };
}

export const activeTabOf = (workspace: Workspace | undefined): Tab | undefined =>
  workspace?.tabs.find(({ id }) => id === workspace.active_tab_id);

export const activePaneId = (layout: Layout): string | undefined =>
  activeTabOf(layout.workspaces.find(({ id }) => id === layout.active_workspace_id))?.active_pane_id;

/** The top of the worktree that Codemux made for a workspace. For any other workspace, its folder. */
export const worktreeFolderOf = (workspace: Pick<Workspace, 'path' | 'worktree_top'>): string =>
  workspace.worktree_top ?? workspace.path;

/** The fields that say where a workspace is. */
export type WorkspacePlace = Pick<Workspace, 'project' | 'path' | 'repository' | 'worktree_of' | 'worktree_top'>;

/** A workspace with an id of its own, which is not yet in the layout. */
export function newWorkspace(layout: Layout, fields: WorkspacePlace & Pick<Workspace, 'name'>): Workspace {
  const id = `w${++layout.last_workspace}`;
  return {
    ...{ id, ...fields, task: null, parked: null, muted: false, first_port: null },
    ...{ setup: null, run: null },
    ...{ tabs: [], active_tab_id: null, panes: [], last_tab: 0, last_pane: 0 },
  };
}

export function addWorkspace(layout: Layout, fields: WorkspacePlace & Pick<Workspace, 'name'>) {
  const workspace = newWorkspace(layout, fields);
  const folder = fields.worktree_of ?? fields.path;
  layout.workspaces.unshift(workspace);
  layout.active_workspace_id ??= workspace.id;
  layout.recent_folders = [...new Set([folder, ...layout.recent_folders])].slice(0, RECENT_KEPT);
  return workspace;
}

/** Removes an item, and returns the id of the item that should be active afterwards. */
function removeFrom(items: { id: string }[], id: string, activeId: string | null): string | null {
  const index = items.findIndex((item) => item.id === id);
  if (index !== -1) items.splice(index, 1);
  return activeId === id ? ((items[index] ?? items[index - 1])?.id ?? null) : activeId;
}

function noteClosed(layout: Layout, panes: PaneRecord[]): void {
  const earlier = layout.closed_terminals.slice(0, EARLIER_CLOSES_KEPT);
  layout.closed_terminals = [...panes.map((pane) => pane.terminal_id), ...earlier];
}

export function removeWorkspace(layout: Layout, id: string): void {
  noteClosed(layout, workspaceIn(layout, id).panes);
  layout.active_workspace_id = removeFrom(layout.workspaces, id, layout.active_workspace_id);
}

export const isPane = (node: SplitNode, id: string) => node.type === 'pane' && node.pane_id === id;

/** Rebuilds a tree from its leaves upward. */
export function mapTree(node: SplitNode, change: (node: SplitNode) => SplitNode): SplitNode {
  if (node.type === 'pane') return change(node);
  return change({ ...node, first: mapTree(node.first, change), second: mapTree(node.second, change) });
}

export interface PanePlacement {
  name: string | null;
  /** Without a split, the pane gets a tab of its own. */
  split?: { pane_id: string; direction: Direction };
  terminal_id?: string;
  /** A terminal, unless this says otherwise. */
  content?: PaneContent;
}

export function addPane(layout: Layout, workspaceId: string, placement: PanePlacement): PaneRecord {
  const { name, split, terminal_id, content = { kind: 'terminal' } } = placement;
  const workspace = workspaceIn(layout, workspaceId);
  const id = `${workspace.id}:p${++workspace.last_pane}`;
  const leaf: SplitNode = { type: 'pane', pane_id: id };
  if (split) {
    const { tab } = locate(layout, split.pane_id);
    const fork = { type: 'split', id: `s${workspace.last_pane}`, direction: split.direction, ratio: 0.5 } as const;
    tab.root = mapTree(tab.root, (node) =>
      isPane(node, split.pane_id) ? { ...fork, first: node, second: leaf } : node,
    );
    tab.zoomed = false;
  } else {
    const tabId = `${workspace.id}:t${++workspace.last_tab}`;
    workspace.tabs.push({ id: tabId, name: null, root: leaf, active_pane_id: id, zoomed: false });
    workspace.active_tab_id ??= tabId;
  }
  const pane = { id, terminal_id: terminal_id ?? newTerminalId(), name, ...content };
  workspace.panes.push(pane);
  return pane;
}

export function removePane(layout: Layout, paneId: string): void {
  const { workspace, tab, pane } = locate(layout, paneId);
  noteClosed(layout, [pane]);
  workspace.panes.splice(workspace.panes.indexOf(pane), 1);
  if (tab.root.type === 'pane') {
    workspace.active_tab_id = removeFrom(workspace.tabs, tab.id, workspace.active_tab_id);
    return;
  }
  tab.zoomed = false;
  tab.root = mapTree(tab.root, (node) => {
    if (node.type === 'pane' || !(isPane(node.first, paneId) || isPane(node.second, paneId))) return node;
    const sibling = isPane(node.first, paneId) ? node.second : node.first;
    if (tab.active_pane_id === paneId) tab.active_pane_id = paneIdsOf(sibling)[0] ?? paneId;
    return sibling;
  });
}

export function activateTab(layout: Layout, tabId: string): Tab {
  const tab = tabIn(layout, tabId);
  const workspace = workspaceIn(layout, workspaceIdOf(tabId));
  layout.active_workspace_id = workspace.id;
  workspace.active_tab_id = tab.id;
  return tab;
}

export function activatePane(layout: Layout, paneId: string): void {
  activateTab(layout, locate(layout, paneId).tab.id).active_pane_id = paneId;
}

function move<Item>(items: Item[], item: Item, index: number): void {
  items.splice(items.indexOf(item), 1);
  items.splice(index, 0, item);
}

export const moveTab = (layout: Layout, id: string, index: number): void =>
  move(workspaceIn(layout, workspaceIdOf(id)).tabs, tabIn(layout, id), index);

export const moveWorkspace = (layout: Layout, id: string, index: number): void =>
  move(layout.workspaces, workspaceIn(layout, id), index);
