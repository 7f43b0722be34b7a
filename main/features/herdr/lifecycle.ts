// Produces one subscriber's lifecycle events, by comparing the layout and the panes with their previous state.
import type { HerdrEvent, Lifecycle } from '../../../protocol/herdr';
import type { AnyPane } from '../../panes/kinds';
import type { Panes } from '../../panes/panes';
import { activePaneId, workspaceIdOf } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';
import { recordOf, tabsOf, workspacesOf } from './records';

type Emit = <Kind extends keyof Lifecycle>(kind: Kind, data: Lifecycle[Kind]) => void;

/**
 * herdr sends names such as `pane_exited`, but some of its clients listen for these two events under the dotted names
 * that they subscribed to.
 */
const SENT_UNDER_BOTH_NAMES = ['pane.exited', 'pane.closed'];

export function linesOf(kind: keyof Lifecycle, data: Lifecycle[keyof Lifecycle]): HerdrEvent[] {
  const names = [kind.replace('.', '_'), ...(SENT_UNDER_BOTH_NAMES.includes(kind) ? [kind] : [])];
  return names.map((event) => ({ event, data: { type: event, ...data } }));
}

const idsOf = (paneId: string) => ({ pane_id: paneId, workspace_id: workspaceIdOf(paneId) });

function factsOf(pane: AnyPane) {
  const { name, title, cwd } = pane.view();
  return {
    runs: pane.isLive,
    agent: pane.state.agent,
    occupant: pane.revision.occupant?.id,
    description: JSON.stringify([name, title, cwd]),
  };
}

function changesOf<Item extends { label: string; focused: boolean }>(
  before: Map<string, Item>,
  after: Map<string, Item>,
) {
  const pick = (from: Map<string, Item>, test: (id: string, item: Item) => boolean) =>
    [...from].flatMap(([id, item]) => (test(id, item) ? [item] : []));
  return {
    created: pick(after, (id) => !before.has(id)),
    renamed: pick(after, (id, { label }) => (before.get(id)?.label ?? label) !== label),
    focused: pick(after, (id, { focused }) => focused && !before.get(id)?.focused),
    closed: pick(before, (id) => !after.has(id)),
  };
}

function snapshotOf({ current }: LayoutStore, panes: Panes) {
  const tabs = current.workspaces.flatMap((workspace) => tabsOf(workspace, current, panes));
  return {
    workspaces: new Map(workspacesOf(current, panes).map((workspace) => [workspace.workspace_id, workspace])),
    tabs: new Map(tabs.map((tab) => [tab.tab_id, tab])),
    activePane: activePaneId(current),
  };
}

/** Returns the functions that unsubscribe. */
export function followLifecycle(layout: LayoutStore, panes: Panes, emit: Emit): (() => void)[] {
  const known = new Map(panes.all().map((pane) => [pane, factsOf(pane)]));
  let snapshot = snapshotOf(layout, panes);

  function comparePane(pane: AnyPane): void {
    const before = known.get(pane);
    if (!before) return;
    const [after, ids] = [factsOf(pane), idsOf(pane.id)];
    known.set(pane, after);
    const replaced = after.occupant !== before.occupant;
    if (before.agent && replaced) emit('pane.agent_detected', { ...ids, agent: before.agent, released: true });
    if (after.agent && (replaced || after.agent !== before.agent)) {
      emit('pane.agent_detected', { ...ids, agent: after.agent });
    }
    if (before.runs && !after.runs) emit('pane.exited', ids);
    if (pane.closed) {
      known.delete(pane);
      emit('pane.closed', ids);
    } else if (after.description !== before.description) emit('pane.updated', { pane: recordOf(pane, layout.current) });
  }

  function compareLayout(): void {
    const before = snapshot;
    snapshot = snapshotOf(layout, panes);
    const workspaces = changesOf(before.workspaces, snapshot.workspaces);
    const tabs = changesOf(before.tabs, snapshot.tabs);

    for (const workspace of workspaces.created) emit('workspace.created', { workspace });
    for (const tab of tabs.created) emit('tab.created', { tab });
    for (const pane of panes.all().filter((each) => !known.has(each))) {
      known.set(pane, factsOf(pane));
      emit('pane.created', { pane: recordOf(pane, layout.current) });
    }
    for (const { tab_id, workspace_id } of tabs.closed) emit('tab.closed', { tab_id, workspace_id });
    for (const { workspace_id } of workspaces.closed) emit('workspace.closed', { workspace_id });
    for (const { workspace_id, label } of workspaces.renamed) emit('workspace.renamed', { workspace_id, label });
    for (const { tab_id, workspace_id, label } of tabs.renamed) emit('tab.renamed', { tab_id, workspace_id, label });
    for (const { workspace_id } of workspaces.focused) emit('workspace.focused', { workspace_id });
    for (const { tab_id, workspace_id } of tabs.focused) emit('tab.focused', { tab_id, workspace_id });
    if (snapshot.activePane && snapshot.activePane !== before.activePane)
      emit('pane.focused', idsOf(snapshot.activePane));
  }

  return [panes.updated.on(comparePane), layout.changed.on(compareLayout)];
}
