import { spawn } from 'node:child_process';
import { expect, isRunning, test } from './harness';
import { inOneApp } from './harness/one-app';
import { puppet, shellTask } from './harness/puppet';

const stop = (codemux, target) => codemux.call('monitor.stop_all', { target });

test.beforeEach(({ codemux }) => codemux.serve());

inOneApp(() => {
  test('the flag is set, read and removed from inside the pane', async ({ codemux }) => {
    const pane = await codemux.workspace();
    await codemux.shell(pane, 'codemux monitor start --reason "CI for #248"');
    await codemux.until(pane, 'monitoring');
    const on = { pane_id: pane, monitoring: true, manual: true, reason: 'CI for #248' };
    expect(await codemux.json('monitor', 'status', '--pane-id', pane)).toEqual(on);
    expect(await codemux.json('monitor', 'stop', '--pane-id', pane)).toEqual({
      ...on,
      monitoring: false,
      manual: false,
      reason: null,
    });
    expect(await codemux.run(['monitor', 'start'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('not a Codemux pane'),
    });
  });

  test('monitor run lasts as long as its command, and passes on its exit code', async ({ codemux }) => {
    const pane = await codemux.workspace();
    await codemux.shell(pane, `codemux monitor run -- sh -c 'read line; exit 7'; echo "code $?"`);
    await codemux.until(pane, 'monitoring');
    await codemux.cli('keys', pane, 'Enter');
    await codemux.expectText(pane, 'code 7');
    expect(await codemux.status(pane)).toBe('idle');
  });

  test('a short monitor run leaves a longer one showing, and outside a pane it only runs', async ({ codemux }) => {
    const pane = await codemux.workspace();
    await codemux.shell(pane, 'codemux monitor run -- sleep 600 &');
    await codemux.until(pane, 'monitoring');
    await codemux.cli('monitor', 'run', '--pane-id', pane, '--', 'true');
    expect(await codemux.json('status', pane)).toMatchObject({ status: 'monitoring', detail: 'sleep 600' });
    expect(await codemux.cli('monitor', 'run', '--', 'echo', 'ran')).toBe('ran\n');
  });

  test('Stop ends the command of monitor run, and refuses the flag until the next command', async ({ codemux }) => {
    const pane = await codemux.workspace();
    await codemux.shell(pane, `codemux monitor run -- sleep 600; codemux monitor start; echo "again $?"`);
    await codemux.until(pane, 'monitoring');
    await stop(codemux, pane);
    await codemux.expectText(pane, 'again 1');
    await codemux.shell(pane, 'codemux monitor start');
    await codemux.until(pane, 'monitoring');
  });

  test('a pane that runs our own command is named after it, and not after its runtime', async ({ codemux }) => {
    const pane = await codemux.workspace();
    await codemux.shell(pane, 'codemux monitor run -- sleep 600');
    await expect.poll(() => codemux.pane(pane)).toMatchObject({ status: 'monitoring', process: 'codemux' });
  });

  test('Stop gives a plain foreground command Ctrl+C', async ({ codemux }) => {
    const pane = await codemux.workspace();
    await codemux.shell(pane, 'codemux monitor start; sleep 600');
    await expect.poll(() => codemux.pane(pane)).toMatchObject({ status: 'monitoring', process: 'sleep' });
    await stop(codemux, pane);
    await expect.poll(() => codemux.pane(pane)).toMatchObject({ status: 'idle', busy: false });
  });

  test('a process outside the pane can end the flag, but Stop leaves it alone', async ({ codemux }) => {
    const pane = await codemux.workspace();
    const outsider = spawn('sleep', ['60']);
    const start = () => codemux.cli('monitor', 'start', '--pane-id', pane, '--pid', String(outsider.pid));
    await start();
    await stop(codemux, pane);
    expect(isRunning(outsider.pid)).toBe(true);

    await codemux.cli('keys', pane, 'Enter');
    await start();
    outsider.kill();
    await codemux.until(pane, 'idle');
    await expect(start()).rejects.toThrow('no process has the id');
  });
});

test("Stop ends a task's process and no other, and gives the agent no key", async ({ codemux }) => {
  const agent = await puppet(codemux);
  const [task, bystander] = [await agent.job('sleep 600; true'), await agent.job('sleep 6000; true')];
  await agent.finish({ background_tasks: [shellTask('sleep 600; true')] });
  await agent.run(`codemux monitor start --pid ${agent.pid} --reason "itself"`);
  await stop(codemux, agent.pane);

  expect([task, bystander, agent.pid].map(isRunning)).toEqual([false, true, true]);
  expect(await agent.typed()).toBe('');
  const { panes } = await codemux.call('window.attach');
  expect(panes[0]).toMatchObject({
    status: { status: 'review' },
    note: expect.stringContaining('“itself” may still be running'),
  });

  await codemux.kill();
  await codemux.serve();
  expect((await agent.run('codemux monitor start')).status).toBe(1);
  await agent.finish({ background_tasks: [shellTask('sleep 600; true')] });
  expect(await codemux.status(agent.pane)).toBe('review');
});
