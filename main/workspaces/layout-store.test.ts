import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { backupOf, backupsMade } from '../system/backup';
import { Notices } from '../system/notices';
import { tempFolder } from '../system/temp.fixture';
import { LayoutStore } from './layout-store';

const tab = (number) => ({
  id: `w1:t${number}`,
  name: null,
  root: { type: 'pane', pane_id: `w1:p${number}` },
  active_pane_id: `w1:p${number}`,
  zoomed: false,
});

const layoutWith = (panes, laterFields) => ({
  workspaces: [
    {
      ...{ id: 'w1', name: 'Shop', project: 'shop', path: '/code/shop', worktree_of: null, parked: null, muted: true },
      ...{ tabs: [1, 2, 3].map(tab), active_tab_id: 'w1:t2', panes, last_tab: 3, last_pane: 3 },
      ...laterFields,
    },
  ],
  active_workspace_id: 'w1',
  sidebar: { width: 333, collapsed: false },
  last_workspace: 1,
  recent_folders: ['/code/shop'],
  closed_terminals: ['term_0'],
});

const VERSION_1 = JSON.stringify({
  version: 1,
  ...layoutWith([
    { id: 'w1:p1', terminal_id: 'term_1', name: 'deploy', chat: null },
    { id: 'w1:p2', terminal_id: 'term_2', name: null, chat: 'codex' },
    { id: 'w1:p3', terminal_id: 'term_3', name: null },
  ]),
});
const MIGRATED = layoutWith(
  [
    { id: 'w1:p1', terminal_id: 'term_1', name: 'deploy', kind: 'terminal' },
    { id: 'w1:p2', terminal_id: 'term_2', name: null, kind: 'chat', agent: 'codex' },
    { id: 'w1:p3', terminal_id: 'term_3', name: null, kind: 'terminal' },
  ],
  { first_port: null, task: null, setup: null, run: null },
);

function storedAs(text, backupText) {
  const file = path.join(tempFolder(), 'layout.json');
  writeFileSync(file, text);
  writeFileSync(backupOf(file), backupText);
  return file;
}

test.each([
  ['the file', VERSION_1],
  ['the copy of a damaged file', '{"version": 1, "worksp'],
])('a layout of version 1 opens whole from %s, and both are then saved as version 2', async (_, text) => {
  const file = storedAs(text, VERSION_1);
  const layout = new LayoutStore(file, new Notices());
  expect(layout.current).toEqual(MIGRATED);

  layout.change(() => {});
  await backupsMade();
  for (const copy of [file, backupOf(file)])
    expect(JSON.parse(readFileSync(copy, 'utf8'))).toEqual({ version: 2, ...MIGRATED });
  expect(new LayoutStore(file, new Notices()).current).toEqual(MIGRATED);
});

test('a layout of version 2 with a pane of no kind counts as damaged, and is not read as version 1', async () => {
  const damaged = { version: 2, ...layoutWith([{ id: 'w1:p2', terminal_id: 'term_2', name: null, agent: 'codex' }]) };
  const file = storedAs(JSON.stringify(damaged), JSON.stringify({ version: 2, ...MIGRATED }));
  expect(new LayoutStore(file, new Notices()).current).toEqual(MIGRATED);
  await backupsMade();
});
