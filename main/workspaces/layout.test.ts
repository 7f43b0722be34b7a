import fc from 'fast-check';
import { expect, test } from 'vitest';
import { paneIdsOf } from '../../protocol/layout';
import { seeded } from '../system/fuzz.fixture';
import {
  activatePane,
  addPane,
  addWorkspace,
  EMPTY_LAYOUT,
  layoutSchema,
  locate,
  moveTab,
  removePane,
  removeWorkspace,
  workspaceIdOf,
} from './layout';

const EDITS = {
  workspace: (layout) =>
    addPane(layout, addWorkspace(layout, { name: null, project: 'p', path: '/p', worktree_of: null }).id, {
      name: null,
    }),
  tab: (layout, pane) => addPane(layout, workspaceIdOf(pane), { name: null }),
  split: (layout, pane) =>
    addPane(layout, workspaceIdOf(pane), { name: null, split: { pane_id: pane, direction: 'down' } }),
  activate: activatePane,
  move: (layout, pane, index) => moveTab(layout, locate(layout, pane).tab.id, index % 4),
  closePane: removePane,
  closeWorkspace: (layout, pane) => removeWorkspace(layout, workspaceIdOf(pane)),
};

const idsOf = (items) => items.map(({ id }) => id);
const activeAmong = (items) => (items.length > 0 ? idsOf(items) : [null]);

test('after any edits each pane is in one tab, what is active exists, and no id has been reused', () => {
  const edits = fc.array(fc.tuple(fc.constantFrom(...Object.keys(EDITS), 'split', 'closePane'), fc.nat()), {
    maxLength: 40,
    size: 'max',
  });
  fc.assert(
    fc.property(edits, (steps) => {
      const layout = structuredClone(EMPTY_LAYOUT);
      const made = [];
      for (const [name, pick] of steps) {
        const panes = layout.workspaces.flatMap((workspace) => idsOf(workspace.panes));
        const added = EDITS[panes.length > 0 ? name : 'workspace'](layout, panes[pick % panes.length], pick);
        if (added) made.push(added.id);
        expect(activeAmong(layout.workspaces)).toContain(layout.active_workspace_id);
        for (const { tabs, panes: records, active_tab_id } of layout.workspaces) {
          expect(tabs.flatMap(({ root }) => paneIdsOf(root)).sort()).toEqual(idsOf(records).sort());
          expect(activeAmong(tabs)).toContain(active_tab_id);
          for (const tab of tabs) expect(paneIdsOf(tab.root)).toContain(tab.active_pane_id);
        }
      }
      expect(new Set(made).size).toBe(made.length);
      expect(layoutSchema.parse(layout)).toEqual(layout);
    }),
    seeded(),
  );
});
