// Puts closed things back into a draft of the layout, in their old places if those still exist.
import { paneIdsOf, type SplitNode } from '../../../protocol/layout';
import { newId } from '../../system/ids';
import { isPane, type Layout, type Workspace, workspaceIdOf, workspaceIn } from '../layout';
import { type Closed, type ClosedPanes, panesIn } from './records';

type Split = Extract<SplitNode, { type: 'split' }>;

function splitAround(node: SplitNode, paneId: string): Split | null {
  if (node.type === 'pane') return null;
  if (isPane(node.first, paneId) || isPane(node.second, paneId)) return node;
  return splitAround(node.first, paneId) ?? splitAround(node.second, paneId);
}

/** Wraps the smallest part of the tree that holds all of these panes. */
function wrap(node: SplitNode, paneIds: string[], around: (part: SplitNode) => SplitNode): SplitNode {
  if (node.type === 'pane' || paneIds.length === 0) return around(node);
  const holdsAll = (part: SplitNode) => paneIds.every((id) => paneIdsOf(part).includes(id));
  if (holdsAll(node.first)) return { ...node, first: wrap(node.first, paneIds, around) };
  if (holdsAll(node.second)) return { ...node, second: wrap(node.second, paneIds, around) };
  return around(node);
}

function withPane(root: SplitNode, paneId: string, former: SplitNode): SplitNode {
  const leaf: SplitNode = { type: 'pane', pane_id: paneId };
  const split = splitAround(former, paneId);
  if (!split) return { type: 'split', id: newId('s'), direction: 'right', ratio: 0.5, first: root, second: leaf };
  const neighbours = paneIdsOf(split).filter((id) => paneIdsOf(root).includes(id));
  return wrap(root, neighbours, (part) =>
    isPane(split.first, paneId) ? { ...split, first: leaf, second: part } : { ...split, first: part, second: leaf },
  );
}

function restorePanes(workspace: Workspace, { kind, id, tab, panes, index }: ClosedPanes): void {
  const open = workspace.tabs.find((other) => other.id === tab.id);
  if (open) {
    for (const pane of panes) open.root = withPane(open.root, pane.id, tab.root);
    open.zoomed = false;
  } else {
    const alone = { root: { type: 'pane', pane_id: id }, active_pane_id: id, zoomed: false } as const;
    workspace.tabs.splice(index, 0, kind === 'tab' ? tab : { ...tab, ...alone });
    workspace.active_tab_id ??= tab.id;
  }
  workspace.panes.push(...panes);
}

/** The workspace of a pane or a tab must be open. */
export function restore(layout: Layout, record: Closed): void {
  const closed = structuredClone(record);
  if (closed.kind === 'workspace') {
    layout.workspaces.splice(closed.index, 0, { ...closed.workspace, parked: null });
    layout.active_workspace_id ??= closed.id;
  } else restorePanes(workspaceIn(layout, workspaceIdOf(closed.id)), closed);
  const terminals = panesIn(closed).map((pane) => pane.terminal_id);
  layout.closed_terminals = layout.closed_terminals.filter((id) => !terminals.includes(id));
}

export function isOpen(layout: Layout, closed: Closed): boolean {
  const workspace = layout.workspaces.find(({ id }) => id === workspaceIdOf(closed.id));
  if (!workspace || closed.kind === 'workspace') return !!workspace;
  return closed.panes.some(({ id }) => workspace.panes.some((pane) => pane.id === id));
}

/** A layout that was lost, or replaced by an older copy, must not give out the ids of closed things again. */
export function reserveIds(layout: Layout, ids: string[]): void {
  for (const id of ids) {
    const [, workspaceNumber, letter, number] = id.match(/^w(\d+)(?::([pt])(\d+))?$/) ?? [];
    layout.last_workspace = Math.max(layout.last_workspace, Number(workspaceNumber));
    const workspace = layout.workspaces.find((other) => other.id === workspaceIdOf(id));
    const counter = letter === 'p' ? 'last_pane' : 'last_tab';
    if (workspace && letter) workspace[counter] = Math.max(workspace[counter], Number(number));
  }
}
