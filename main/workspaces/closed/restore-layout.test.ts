import fc from 'fast-check';
import { expect, test } from 'vitest';
import { paneIdsOf } from '../../../protocol/layout';
import { seeded } from '../../system/fuzz.fixture';
import { addPane, addWorkspace, EMPTY_LAYOUT, locate, removePane } from '../layout';
import { restore } from './restore-layout';

const picks = fc.array(fc.nat(), { minLength: 1, maxLength: 12 });
const shapeOf = ({ workspaces: [{ tabs }] }) => tabs.map(({ id, root }) => ({ id, root }));
const splitIds = (node) => (node.type === 'pane' ? [] : [node.id, ...splitIds(node.first), ...splitIds(node.second)]);

function layoutWithClosedPanes(additions, closings) {
  const layout = structuredClone(EMPTY_LAYOUT);
  const { id, panes } = addWorkspace(layout, { name: null, project: 'p', path: '/p', worktree_of: null });
  for (const pick of additions) {
    const direction = [null, 'right', 'down', 'down'][pick % 4];
    const beside = panes[pick % panes.length];
    addPane(layout, id, { name: null, split: beside && direction ? { pane_id: beside.id, direction } : undefined });
  }
  const before = structuredClone(layout);
  const closed = closings.slice(0, panes.length).map((pick) => {
    const { workspace, tab, pane } = locate(layout, panes[pick % panes.length].id);
    const record = structuredClone({
      kind: 'pane',
      id: pane.id,
      tab,
      index: workspace.tabs.indexOf(tab),
      panes: [pane],
    });
    removePane(layout, pane.id);
    return record;
  });
  return { layout, before, closed };
}

test('panes that are reopened latest first get their tabs, splits and places back exactly', () => {
  const property = fc.property(picks, picks, (additions, closings) => {
    const { layout, before, closed } = layoutWithClosedPanes(additions, closings);
    for (const record of closed.reverse()) restore(layout, record);
    expect(shapeOf(layout)).toEqual(shapeOf(before));
    expect(layout.closed_terminals).toEqual([]);
  });
  fc.assert(property, seeded());
});

test('in any other order each returns to its own tab, and no two splits share an id', () => {
  const property = fc.property(picks, picks, fc.infiniteStream(fc.nat()), (additions, closings, order) => {
    const { layout, before, closed } = layoutWithClosedPanes(additions, closings);
    while (closed.length > 0) restore(layout, closed.splice(order.next().value % closed.length, 1)[0]);
    const contents = (of) => Object.fromEntries(shapeOf(of).map(({ id, root }) => [id, paneIdsOf(root).sort()]));
    expect(contents(layout)).toEqual(contents(before));
    const ids = shapeOf(layout).flatMap(({ root }) => splitIds(root));
    expect(new Set(ids).size).toBe(ids.length);
  });
  fc.assert(property, seeded());
});
