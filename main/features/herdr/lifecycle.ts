// One subscriber's lifecycle events, found by comparing how things stand with how they stood.
import type { HerdrEvent, Lifecycle } from '../../../protocol/herdr';
import type { AnyPane } from '../../panes/kinds';
import type { Panes } from '../../panes/panes';
import { activePaneId, workspaceIdOf } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';
import { recordOf, tabsOf, workspacesOf } from './records';

type Tell = <Kind extends keyof Lifecycle>(kind: Kind, data: Lifecycle[Kind]) => void;

/** herdr writes `pane_exited`, but some of its clients listen for these two by the name that they subscribed to. */
const TWINNED = ['pane.exited', 'pane.closed'];

export function linesOf(kind: keyof Lifecycle, data: Lifecycle[keyof Lifecycle]): HerdrEvent[] {
  const names = [kind.replace('.', '_'), ...(TWINNED.includes(kind) ? [kind] : [])];
  return names.map((event) => ({ event, data: { type: event, ...data } }));
}

const idsOf = (paneId: string) => ({ pane_id: paneId, workspace_id: workspaceIdOf(paneId) });

function factsOf(pane: AnyPane) {
  const { name, title, cwd } = pane.view();
  return {
    runs: pane.isLive,
    agent: pane.state.agent,
    occupant: pane.stamp.occupant?.id,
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

function outlineOf({ current }: LayoutStore, panes: Panes) {
  const tabs = current.workspaces.flatMap((workspace) => tabsOf(workspace, current, panes));
  return {
    workspaces: new Map(workspacesOf(current, panes).map((workspace) => [workspace.workspace_id, workspace])),
    tabs: new Map(tabs.map((tab) => [tab.tab_id, tab])),
    activePane: activePaneId(current),
  };
}

/** Gives back the functions that unsubscribe. */
export function followLifecycle(layout: LayoutStore, panes: Panes, tell: Tell): (() => void)[] {
  const known = new Map(panes.all().map((pane) => [pane, factsOf(pane)]));
  let outline = outlineOf(layout, panes);

  function comparePane(pane: AnyPane): void {
    const before = known.get(pane);
    if (!before) return;
    const [after, ids] = [factsOf(pane), idsOf(pane.id)];
    known.set(pane, after);
    const replaced = after.occupant !== before.occupant;
    if (before.agent && replaced) tell('pane.agent_detected', { ...ids, agent: before.agent, released: true });
    if (after.agent && (replaced || after.agent !== before.agent)) {
      tell('pane.agent_detected', { ...ids, agent: after.agent });
    }
    if (before.runs && !after.runs) tell('pane.exited', ids);
    if (pane.closed) {
      known.delete(pane);
      tell('pane.closed', ids);
    } else if (after.description !== before.description) tell('pane.updated', { pane: recordOf(pane, layout.current) });
  }

  function compareLayout(): void {
    const before = outline;
    outline = outlineOf(layout, panes);
    const workspaces = changesOf(before.workspaces, outline.workspaces);
    const tabs = changesOf(before.tabs, outline.tabs);

    for (const workspace of workspaces.created) tell('workspace.created', { workspace });
    for (const tab of tabs.created) tell('tab.created', { tab });
    for (const pane of panes.all().filter((each) => !known.has(each))) {
      known.set(pane, factsOf(pane));
      tell('pane.created', { pane: recordOf(pane, layout.current) });
    }
    for (const { tab_id, workspace_id } of tabs.closed) tell('tab.closed', { tab_id, workspace_id });
    for (const { workspace_id } of workspaces.closed) tell('workspace.closed', { workspace_id });
    for (const { workspace_id, label } of workspaces.renamed) tell('workspace.renamed', { workspace_id, label });
    for (const { tab_id, workspace_id, label } of tabs.renamed) tell('tab.renamed', { tab_id, workspace_id, label });
    for (const { workspace_id } of workspaces.focused) tell('workspace.focused', { workspace_id });
    for (const { tab_id, workspace_id } of tabs.focused) tell('tab.focused', { tab_id, workspace_id });
    if (outline.activePane && outline.activePane !== before.activePane) tell('pane.focused', idsOf(outline.activePane));
  }

  return [panes.updated.on(comparePane), layout.changed.on(compareLayout)];
}
