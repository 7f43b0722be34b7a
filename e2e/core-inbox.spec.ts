// Settling, snoozing and waking, the order of the cards, and who is next.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from './harness';
import { addHastyAgent, eventually, report, reporter } from './inbox.fixture';

const listed = (codemux) => codemux.call('workspace.list');
const parkedOf = async (codemux, id) => (await listed(codemux)).find(({ workspace_id }) => workspace_id === id).parked;

test('only work and questions refuse parking, and only they wake a workspace', async ({ codemux }) => {
  addHastyAgent(codemux);
  await codemux.serve();
  const { id, pane, become } = await reporter(codemux);
  const settle = () => codemux.call('workspace.settle', { workspace_id: id });
  const snooze = () => codemux.call('workspace.snooze', { workspace_id: id, until: Date.now() + 1e7 });

  for (const park of [settle, snooze]) {
    for (const [status, cause] of Object.entries({ working: 'is working', permission: 'needs you' })) {
      await park();
      await become(status);
      expect(await parkedOf(codemux, id)).toBeNull();
      await expect(park()).rejects.toThrow(`${pane} ${cause}`);
      await become('idle');
      expect(await parkedOf(codemux, id)).toBeNull();
    }
  }

  const { parked } = await settle();
  await become('monitoring');
  expect(await parkedOf(codemux, id)).toEqual(parked);
  await codemux.call('workspace.activate', { workspace_id: id });
  expect(await parkedOf(codemux, id)).toEqual(parked);

  // Parking stops nothing and clears nothing.
  for (const status of ['monitoring', 'review', 'error', 'unknown']) {
    const other = await reporter(codemux);
    await other.become(status);
    await codemux.call('workspace.snooze', { workspace_id: other.id, until: Date.now() + 1e7 });
    await codemux.call('workspace.settle', { workspace_id: other.id });
    expect((await listed(codemux))[0]).toMatchObject({ status, parked: { until: null } });
  }

  // Work counts also where a higher status hides it.
  const { pane_id } = await codemux.call('pane.create', { workspace_id: 'w4' });
  await report(codemux, pane_id, 'working');
  await codemux.until(pane_id, 'working');
  expect((await listed(codemux))[1]).toMatchObject({ workspace_id: 'w4', status: 'error', parked: null });
});

test('the commands park and wake, and say what is wrong', async ({ codemux }) => {
  await codemux.serve();
  const { id, become } = await reporter(codemux);
  expect(await codemux.json('workspace', 'settle', id)).toMatchObject({ workspace_id: id, parked: { until: null } });
  expect(await codemux.cli('workspace', 'list')).toContain('settled');
  const { parked } = await codemux.json('workspace', 'snooze', id);
  expect(Math.round((parked.until - parked.since) / 60_000)).toBe(60);
  expect(await codemux.json('workspace', 'wake', id)).toEqual({ workspace_id: id, parked: null });

  expect((await codemux.json('workspace', 'snooze', id, '--until', '3s')).parked).not.toBeNull();
  await eventually(() => parkedOf(codemux, id)).toBeNull();

  const failure = (code, words) => ({ code, stderr: expect.stringContaining(words) });
  expect(await codemux.run(['workspace', 'snooze', id, '--until', 'soon'])).toMatchObject(failure(2, 'such as 90m'));
  expect(await codemux.run(['workspace', 'wake', 'w9'])).toMatchObject(failure(1, 'no workspace w9'));
  await expect(codemux.call('workspace.snooze', { workspace_id: id, until: 5 })).rejects.toThrow('already passed');
  expect(await codemux.run(['workspace', 'settle'])).toMatchObject(failure(1, 'name the workspace'));
  const pane = await codemux.workspace();
  await codemux.shell(pane, 'codemux workspace snooze');
  await codemux.expectText(pane, 'w2 is snoozed until');
  await become('working');
  expect(await codemux.run(['workspace', 'settle', id])).toMatchObject(failure(1, 'let it finish first'));
});

test('parking, order and mute outlast a crash, and a layout from before them opens whole', async ({ codemux }) => {
  await codemux.serve();
  for (let made = 0; made < 4; made++) await reporter(codemux);
  await codemux.call('workspace.settle', { workspace_id: 'w1' });
  await codemux.call('workspace.mute', { workspace_id: 'w1', muted: true });
  await codemux.call('workspace.move', { workspace_id: 'w1', index: 0 });
  for (const workspace_id of ['w2', 'w3', 'w4']) await codemux.call('workspace.snooze', { workspace_id, until: 8e12 });
  const { pid } = await codemux.pane('w4:p1');
  await codemux.kill();

  // While the app is closed, one snooze runs out and one agent starts to work.
  const file = path.join(codemux.codemuxHome, 'layout.json');
  const saved = JSON.parse(readFileSync(file, 'utf8'));
  saved.workspaces.find(({ id }) => id === 'w3').parked.until = Date.now();
  codemux.write(file, JSON.stringify(saved));
  const terminal = execFileSync('ps', ['-o', 'tty=', '-p', String(pid)], { encoding: 'utf8' }).trim();
  writeFileSync(`/dev/${terminal}`, '\x1b]7501;state=working:app=claude-code\x07');
  await codemux.serve();
  await eventually(() => listed(codemux)).toMatchObject([
    { workspace_id: 'w1', parked: { until: null }, muted: true },
    { workspace_id: 'w4', parked: null, status: 'working' },
    { workspace_id: 'w3', parked: null },
    { workspace_id: 'w2', parked: { until: 8e12 }, muted: false },
  ]);

  await codemux.kill();
  const isNew = (key) => ['parked', 'muted', 'sidebar'].includes(key);
  codemux.write(
    file,
    JSON.stringify(saved, (key, value) => (isNew(key) ? undefined : value)),
  );
  await codemux.serve();
  const { layout, notices } = await codemux.call('window.attach');
  expect(layout.workspaces).toMatchObject(
    saved.workspaces.map(({ id, tabs }) => ({ id, tabs, parked: null, muted: false })),
  );
  expect(notices.filter(({ level }) => level === 'error')).toEqual([]);
});

test('the next is the most urgent; what is parked waits, and what is muted is not counted', async ({ codemux }) => {
  await codemux.serve();
  await reporter(codemux);
  for (const status of ['review', 'error', 'permission', 'permission', 'working', 'monitoring', 'error']) {
    await (await reporter(codemux)).become(status);
  }
  const counts = (byStatus) => Object.entries(byStatus).map(([status, count]) => ({ status, count }));
  const tally = async () => (await codemux.call('window.attach')).tally;
  expect(await tally()).toEqual({
    count: 5,
    asking: counts({ permission: 2, error: 2, review: 1 }),
    highest: 'permission',
  });
  await codemux.call('workspace.settle', { workspace_id: 'w8' });
  for (const workspace_id of ['w4', 'w5']) await codemux.call('workspace.mute', { workspace_id, muted: true });
  expect(await tally()).toEqual({ count: 2, asking: counts({ error: 1, review: 1 }), highest: 'error' });

  // The questions stay open throughout and hold nothing up, but a new one goes first.
  const next = async () => (await codemux.call('attention.next')).pane_id.split(':')[0];
  expect([await next(), await next(), await next()]).toEqual(['w4', 'w5', 'w3']);
  const latecomer = await reporter(codemux);
  await latecomer.become('permission');
  expect([await next(), await next(), await next()]).toEqual([latecomer.id, 'w2', 'w4']);
  await latecomer.become('idle');
  expect(await tally()).toEqual({ count: 0, asking: [], highest: 'working' });
});

test("a card's counts run none of the repository's filters", async ({ codemux }) => {
  const repository = codemux.repository('code/shop');
  codemux.git(repository, 'config', 'filter.mark.clean', 'touch ~/filtered; cat');
  codemux.write('code/shop/.git/info/attributes', '* filter=mark\n');
  codemux.write('code/shop/README.md', 'one\nTWO\n');
  await codemux.serve();
  await codemux.workspace(repository);
  await eventually(async () => (await listed(codemux))[0].git).toMatchObject({ clean: false, uncompared: 1 });
  expect(existsSync(path.join(codemux.home, 'filtered'))).toBe(false);
});
