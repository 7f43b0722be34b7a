// Nothing is lost: to a quit, a crash, a damaged file or a full disk.
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, Instance, IS_FULL_RUN, isRunning, test } from './harness';
import { puppet, shellTask } from './harness/puppet';

const KILLS = IS_FULL_RUN ? 50 : 8;

const noticesOf = async (codemux) => (await codemux.call('window.attach')).notices.map(({ text }) => text).join('\n');
const pidsOf = async (codemux) =>
  Object.fromEntries((await codemux.call('pane.list')).map(({ pane_id, pid }) => [pane_id, pid]));

test('a restart keeps results and processes, and believes nothing live without fresh evidence', async ({ codemux }) => {
  await codemux.serve();
  const agents = [];
  while (agents.length < 6) agents.push(await puppet(codemux));
  const [done, silent, watching, reporting, finishing, dying] = agents;
  await done.finish({ last_assistant_message: 'All green.' });
  await silent.ask('make');
  await watching.finish({ background_tasks: [shellTask('npm run dev')] });
  for (const agent of [reporting, finishing, dying]) {
    await agent.report('working');
    await codemux.until(agent.pane, 'working');
  }

  await codemux.cli('quit');
  await finishing.report('done');
  process.kill(dying.pid, 'SIGKILL');
  await codemux.serve();
  const statuses = await Promise.all(agents.map(({ pane }) => codemux.status(pane)));
  expect(statuses).toEqual(['review', 'permission', 'review', 'working', 'review', 'error']);
  expect((await codemux.json('status', done.pane)).detail).toBe('All green.');

  await silent.hook('Stop');
  expect(await codemux.status(silent.pane)).toBe('review');
  await codemux.cli('seen', finishing.pane);
  await codemux.kill();
  await codemux.serve();
  expect(await codemux.status(finishing.pane)).toBe('idle');

  await codemux.cli('quit', '--terminals');
  await expect.poll(() => agents.filter(({ pid }) => isRunning(pid))).toEqual([]);
  await codemux.serve();
  expect([await codemux.status(done.pane), await codemux.status(reporting.pane)]).toEqual(['review', 'idle']);
  await codemux.expectText(done.pane, 'puppet ready');
});

test(`${KILLS} kills at random moments lose no process, no confirmed change and no unseen review`, async ({
  codemux,
}) => {
  test.setTimeout(300_000);
  await codemux.serve();
  const agent = await puppet(codemux);
  const writer = await codemux.workspace();
  await codemux.shell(writer, 'n=0; while sleep 0.01; do echo "line $((n += 1))"; done');
  const confirmed = { pids: await pidsOf(codemux), closed: [], name: 0, result: 0 };

  /** Both of these go on until the kill cuts them off. */
  const changeLayout = async () => {
    for (;;) {
      const { pane_id } = await codemux.call('pane.create', { workspace_id: 'w2', split: 'down' });
      confirmed.pids[pane_id] = undefined;
      await codemux.call('workspace.rename', { workspace_id: 'w2', name: String(confirmed.name + 1) });
      confirmed.name++;
      const extras = Object.keys(confirmed.pids).slice(2, -2);
      for (const target of extras) {
        delete confirmed.pids[target];
        await codemux.call('pane.close', { target });
        confirmed.closed.push(target);
      }
    }
  };
  const finishTurn = async () => {
    await agent.finish({ last_assistant_message: String(confirmed.result + 1) });
    const { status, detail } = await codemux.call('status.get', { target: agent.pane });
    expect([status, detail]).toEqual(['review', String(++confirmed.result)]);
  };

  for (const delay of fc.sample(fc.integer({ min: 0, max: 250 }), { numRuns: KILLS, seed: 9, unbiased: true })) {
    await finishTurn();
    const changing = changeLayout().catch(() => {});
    // On a slow machine, no delay would be long enough for a pane to close.
    await expect.poll(() => confirmed.closed.length, { intervals: [20] }).toBeGreaterThan(0);
    await sleep(delay);
    await codemux.kill();
    await changing;
    await codemux.serve();

    const pids = await pidsOf(codemux);
    expect(Object.keys(pids)).toEqual(expect.arrayContaining(Object.keys(confirmed.pids)));
    expect(confirmed.closed.filter((id) => id in pids)).toEqual([]);
    for (const [id, pid] of Object.entries(confirmed.pids))
      if (pid) expect([pids[id], isRunning(pid)]).toEqual([pid, true]);
    const workspaces = await codemux.call('workspace.list');
    expect(workspaces.map(({ workspace_id }) => workspace_id)).toEqual(['w2', 'w1']);
    expect(Number(workspaces[0].name)).toBeGreaterThanOrEqual(confirmed.name);
    expect(await codemux.call('status.get', { target: agent.pane })).toMatchObject({
      status: 'review',
      detail: String(confirmed.result),
    });
    confirmed.pids = { [agent.pane]: pids[agent.pane], [writer]: pids[writer], ...pids };
  }

  const numbers = (await codemux.cli('read', writer, '--lines', '10000')).match(/(?<=^line )\d+$/gm).map(Number);
  expect(numbers).toEqual(numbers.map((_, index) => numbers[0] + index));
});

test('when the keeper dies, panes say so, and restart with their scrollback', async ({ codemux }) => {
  await codemux.serve();
  const agent = await puppet(codemux);
  await agent.prompt();
  const saved = path.join(codemux.codemuxHome, 'scrollback', `${(await codemux.pane(agent.pane)).terminal_id}.json`);
  await expect(() => expect(readFileSync(saved, 'utf8')).toContain('puppet ready')).toPass();
  process.kill(await codemux.keeperPid(), 'SIGKILL');
  await expect
    .poll(() => codemux.pane(agent.pane))
    .toMatchObject({ status: 'error', ended: expect.stringContaining('has stopped') });
  await codemux.cli('keys', agent.pane, 'Enter');
  await codemux.shell(agent.pane, 'echo back$((1 + 1))');
  await codemux.expectText(agent.pane, /puppet ready.*back2/s);
});

test('a damaged layout loses nothing, and a newer one is refused untouched', async ({ codemux }) => {
  await codemux.serve();
  const agent = await puppet(codemux);
  await agent.finish();
  const pids = await pidsOf(codemux);
  const file = path.join(codemux.codemuxHome, 'layout.json');
  const restartAfter = async (damage) => {
    await codemux.cli('quit');
    damage();
    await codemux.serve();
  };

  for (const size of [100, 0]) {
    await restartAfter(() => truncateSync(file, size));
    expect(await noticesOf(codemux)).toMatch(/layout.json was damaged.*last good copy/);
    expect([await pidsOf(codemux), await codemux.status(agent.pane)]).toEqual([pids, 'review']);
  }

  await restartAfter(() => [file, `${file}.bak`].map((copy) => writeFileSync(copy, '{')));
  expect(await codemux.json('workspace', 'list')).toMatchObject([{ name: 'Recovered terminals', status: 'review' }]);

  await expect(restartAfter(() => writeFileSync(file, '{"version":99}'))).rejects.toThrow(/newer Codemux/);
  expect([readFileSync(file, 'utf8'), isRunning(agent.pid)]).toEqual(['{"version":99}', true]);
});

/** A save that is under way gives the old file's room back, so this goes on until no more comes free. */
async function fillDisk(filler) {
  const topUp = () => {
    expect(() => appendFileSync(filler, Buffer.alloc(2 ** 22))).toThrow('ENOSPC');
    return statSync(filler).size;
  };
  for (let size = -1; size < topUp(); await sleep(200)) size = statSync(filler).size;
}

test('a full disk refuses changes with its cause, and loses nothing', async ({ codemux }) => {
  mkdirSync(codemux.codemuxHome);
  test.skip(
    spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=2m', 'tmpfs', codemux.codemuxHome]).status !== 0,
    'a small disk needs root on Linux',
  );
  try {
    await codemux.serve();
    const [first, second] = [await puppet(codemux), await puppet(codemux)];
    await first.finish();
    const filler = path.join(codemux.codemuxHome, 'filler');
    await fillDisk(filler);

    expect(await codemux.run(['workspace', 'new'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('the disk is full'),
    });
    await second.finish();
    expect(await codemux.status(second.pane)).toBe('review');
    expect(await noticesOf(codemux)).toContain('the disk is full');
    expect(await codemux.run(['quit', '--terminals'])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/result and session of .*w2:p1.*the disk is full.*scrollback cannot be saved/),
    });

    // What could not be saved is saved once there is room, with no further event.
    rmSync(filler);
    await expect.poll(() => noticesOf(codemux)).not.toMatch(/panes.*the disk is full/);
    await codemux.kill();
    await fillDisk(filler);
    await codemux.serve();
    expect(await codemux.json('workspace', 'list')).toMatchObject([{ status: 'review' }, { status: 'review' }]);
  } finally {
    await codemux.run(['quit', '--terminals', '--force']);
    spawnSync('umount', ['--lazy', codemux.codemuxHome]);
  }
});

for (const [kind, name] of [
  ['spaces, quotes and other scripts', `it's "my" $HOME 家 дом`],
  ['a path too long for a socket', 'long-'.repeat(30)],
]) {
  test(`a home and a project with ${kind} work`, async () => {
    const codemux = new Instance(name);
    try {
      await codemux.serve();
      const agent = await puppet(
        codemux,
        await codemux.workspace(codemux.repository(`code/${name}`), { worktree: '修正/fix' }),
      );
      await agent.finish();
      await codemux.kill();
      await codemux.serve();
      expect((await agent.run('codemux monitor start')).status).toBe(0);
      expect(await codemux.json('status', agent.pane)).toMatchObject({ status: 'monitoring', state: 'done' });
    } finally {
      await codemux.dispose();
    }
  });
}
