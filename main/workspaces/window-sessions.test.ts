import path from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { paneIdsOf } from '../../protocol/layout';
import { selectionOf } from '../../protocol/selection';
import { seeded } from '../system/fuzz.fixture';
import { Notices } from '../system/notices';
import { Connection } from '../system/rpc/connection';
import { tempFolder } from '../system/temp.fixture';
import {
  activatePane,
  activePaneId,
  activeTabOf,
  addPane,
  addWorkspace,
  locate,
  removePane,
  removeWorkspace,
  workspaceIdOf,
} from './layout';
import { LayoutStore } from './layout-store';
import { WindowSessions } from './window-sessions';

const FIELDS = { name: null, project: 'p', path: '/p', worktree_of: null };
const EDITS = {
  workspace: (draft) => activatePane(draft, addPane(draft, addWorkspace(draft, FIELDS).id, { name: null }).id),
  tab: (draft, pane) => activatePane(draft, addPane(draft, workspaceIdOf(pane), { name: null }).id),
  split: (draft, pane_id) =>
    activatePane(
      draft,
      addPane(draft, workspaceIdOf(pane_id), { name: null, split: { pane_id, direction: 'down' } }).id,
    ),
  activate: activatePane,
  zoom: (draft, pane) => (locate(draft, pane).tab.zoomed = locate(draft, pane).tab.root.type === 'split'),
  closePane: removePane,
  closeWorkspace: (draft, pane) => removeWorkspace(draft, workspaceIdOf(pane)),
};

/** Three workspaces, with w3 active. */
function setUp() {
  const file = path.join(tempFolder(), 'layout.json');
  const layout = new LayoutStore(file, new Notices());
  for (let count = 0; count < 3; count++) layout.change(EDITS.workspace);
  const sessions = new WindowSessions(layout);
  const connect = () => new Connection({}, () => {});
  return {
    ...{ layout, sessions, connect },
    saved: () => activePaneId(new LayoutStore(file, new Notices()).current),
    shown: (window) => activePaneId(sessions.layoutOf(window).current),
    go: (window, pane) => sessions.layoutOf(window).change((draft) => activatePane(draft, pane)),
    open(focused) {
      const window = connect();
      sessions.setFocus(window, focused);
      return window;
    },
  };
}

test('no edit and no change of focus moves another window, unless what it shows has closed', () => {
  const step = fc.tuple(fc.constantFrom(...Object.keys(EDITS), 'split', 'focus'), fc.nat(2), fc.nat());
  fc.assert(
    fc.property(fc.array(step, { maxLength: 25, size: 'max' }), (steps) => {
      const { layout, sessions, open } = setUp();
      vi.spyOn(layout.store, 'keep').mockImplementation(() => {});
      const windows = [open(false), open(false), open(false)];
      const panes = () => layout.current.workspaces.flatMap((workspace) => workspace.panes.map(({ id }) => id));
      const viewOf = (window) => {
        const { workspaces, active_workspace_id } = sessions.layoutOf(window).current;
        const tab = activeTabOf(workspaces.find(({ id }) => id === active_workspace_id));
        if (tab) expect(paneIdsOf(tab.root)).toContain(tab.active_pane_id);
        return { pane: tab?.active_pane_id, zoomed: tab?.zoomed, isSplit: tab?.root.type === 'split' };
      };
      for (const [name, actor, pick] of steps) {
        const before = windows.map(viewOf);
        const own = sessions.layoutOf(windows[actor]);
        if (name === 'focus') {
          for (const window of windows) sessions.setFocus(window, window === windows[actor]);
          expect(activePaneId(layout.current)).toBe(before[actor].pane);
        } else {
          const edit = (draft) => EDITS[panes().length > 0 ? name : 'workspace'](draft, panes()[pick % panes().length]);
          const expected = own.changeEvenIfUnsaved((draft) => [edit(draft), selectionOf(draft)])[1];
          expect(selectionOf(own.current)).toEqual(expected);
        }
        for (const [index, { pane, zoomed }] of before.entries()) {
          if ((index === actor && name !== 'focus') || !panes().includes(pane)) continue;
          const now = viewOf(windows[index]);
          expect(now).toMatchObject({ pane, zoomed: zoomed && now.isSplit });
        }
      }
    }),
    { ...seeded(), numRuns: 40 },
  );
});

test('a script acts on the window that was used last, whose selection is saved and starts a new window', () => {
  const { sessions, connect, open, go, shown, saved } = setUp();
  const [one, two] = [open(true), open(true)];
  go(connect(), 'w2:p1');
  expect([shown(one), shown(two), saved()]).toEqual(['w3:p1', 'w2:p1', 'w2:p1']);
  // Both have focus, as on two computers.
  sessions.noteUse(one);
  go(connect(), 'w1:p1');
  const three = open(false);
  expect([shown(one), shown(two), shown(three)]).toEqual(['w1:p1', 'w2:p1', 'w1:p1']);
  one.close();
  expect(saved()).toBe('w2:p1');
  sessions.stop();
  two.close();
  expect(saved()).toBe('w2:p1');
});

test('windows that reconnect keep their selections and their order of use', () => {
  const { layout, sessions, connect, go, shown } = setUp();
  const on = (workspace_id) => ({ ...selectionOf(layout.current), workspace_id });
  const [recent, older, stale] = [connect(), connect(), connect()];
  sessions.restore(older, on('w1'), 60_000);
  sessions.restore(recent, on('w2'), 1000);
  sessions.restore(stale, on('w99'));
  go(connect(), 'w3:p1');
  expect([older, recent, stale].map(shown)).toEqual(['w1:p1', 'w3:p1', 'w2:p1']);
});

test('a pane that a command selected while no window was connected is shown by the window that returns', () => {
  const { layout, sessions, connect, go, shown } = setUp();
  const [selection, window] = [selectionOf(layout.current), connect()];
  go(connect(), 'w1:p1');
  sessions.restore(window, selection, 0);
  expect(shown(window)).toBe('w1:p1');
});

test('a change that cannot be saved moves no window', () => {
  const { layout, sessions, open, shown } = setUp();
  const [, behind] = [open(true), open(false)];
  vi.spyOn(layout.store, 'save').mockImplementation(() => {
    throw new Error('the disk is full');
  });
  expect(() => sessions.layoutOf(behind).change((draft) => activatePane(draft, 'w1:p1'))).toThrow('full');
  expect(shown(behind)).toBe('w3:p1');
});
