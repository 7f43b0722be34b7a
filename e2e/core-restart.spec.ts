// What happens in panes while the app is away is taken in order, once, and with its own times.
import { expect, isRunning, test } from './harness';
import { tmuxOf } from './harness/multiplexers';
import { AlertLog, outages } from './harness/outages';
import { puppet, shellTask } from './harness/puppet';
import { pushServer } from './harness/push-server';

const { quit, kill, freeze } = outages(1000);
const OFTEN = { intervals: [50] };

const viewOf = async (codemux, { pane }) =>
  (await codemux.call('window.attach')).panes.find(({ id }) => id === pane).status;
const expectView = (codemux, agent, status) => expect.poll(() => viewOf(codemux, agent), OFTEN).toMatchObject(status);

for (const away of [kill, freeze]) {
  test(`events during a ${away.name} keep their order and times, and alert once`, async ({ codemux }) => {
    await codemux.serve();
    const alerts = new AlertLog(codemux);
    await alerts.attach();
    const [working, asking, leaving] = [await puppet(codemux), await puppet(codemux), await puppet(codemux)];
    await working.prompt();
    await leaving.report('working');
    await leaving.prompt();
    const { since } = await viewOf(codemux, working);

    let endedBy = 0;
    await away(codemux, async () => {
      await asking.finish({ last_assistant_message: 'An earlier turn.' });
      await asking.report('working');
      await asking.prompt();
      await asking.ask('make deploy');
      await asking.report('blocked');
      // The agent is dead by the time that the app returns, but it had finished first.
      await leaving.hook('Stop', { last_assistant_message: 'All green.' });
      await leaving.report('done');
      endedBy = Date.now() + 200;
      process.kill(leaving.pid, 'SIGKILL');
    });
    // The log attaches first, since `viewOf` also attaches as a window, and waiting alerts go to the first window.
    await alerts.attach();
    await expectView(codemux, asking, { status: 'permission', detail: 'Run: make deploy' });
    await expectView(codemux, leaving, { status: 'review', detail: 'All green.' });
    expect((await viewOf(codemux, leaving)).since).toBeLessThan(endedBy);
    expect(await viewOf(codemux, working)).toMatchObject({ status: 'working', since });
    await expect.poll(() => alerts.headlines.toSorted(), OFTEN).toEqual(['Finished', 'Needs you']);
    alerts.headlines = [];

    const waiting = await viewOf(codemux, asking);
    await away(codemux, () => working.hook('StopFailure', { error: 'server_error' }));
    await alerts.expectNext('Failed');
    expect(await viewOf(codemux, asking)).toEqual(waiting);
  });
}

test('an event that was saved but not confirmed to the keeper is not applied again', async ({ codemux }) => {
  await codemux.serve();
  const agent = await puppet(codemux);
  const keeper = await codemux.keeperPid();
  // A terminal's events are confirmed within a second, so these are still in the journal.
  for (const state of ['working', 'done']) await agent.report(state);
  await codemux.until(agent.pane, 'review');
  await codemux.call('status.seen', { target: agent.pane });
  await kill(codemux, async () => {});
  expect([await codemux.status(agent.pane), await codemux.alerts(agent.pane)]).toEqual(['idle', []]);
  expect(await codemux.keeperPid()).toBe(keeper);
});

test('monitors come back if their processes still run, and Stop ends those', async ({ codemux }) => {
  await codemux.serve();
  const [agent, bare] = [await puppet(codemux), await puppet(codemux)];
  const [server, ended, watched] = [
    await agent.job('sleep 601'),
    await agent.job('sleep 602'),
    await agent.job('sleep 603'),
  ];
  const endedTask = { ...shellTask('sleep 602', 'b2'), description: 'Build' };
  await agent.finish({ background_tasks: [shellTask('sleep 601'), endedTask] });
  await codemux.call('monitor.start', { target: agent.pane, reason: 'CI', pid: watched });
  await codemux.call('monitor.start', { target: bare.pane });
  const { monitoring } = await viewOf(codemux, agent);

  await quit(codemux, async () => process.kill(-ended, 'SIGKILL'));
  expect(await viewOf(codemux, agent)).toMatchObject({ monitoring: { ...monitoring, reason: 'CI · Dev server' } });
  expect(await viewOf(codemux, bare)).toMatchObject({ status: 'idle' });
  await codemux.call('monitor.stop_all', { target: agent.pane });
  expect([server, watched, agent.pid].map(isRunning)).toEqual([false, false, true]);
});

test('a pane whose events did not all fit is unknown, and its neighbour is not affected', async ({ codemux }) => {
  await codemux.serve();
  const [flooding, quiet] = [await puppet(codemux), await puppet(codemux)];
  const header = { hook_event_name: 'Unknown', session_id: `session-${flooding.pane}` };
  const large = codemux.write('large.json', JSON.stringify({ ...header, text: 'x'.repeat(7e6) }));
  await kill(codemux, async () => {
    await quiet.finish({ last_assistant_message: 'Kept.' });
    await flooding.prompt();
    await flooding.ask('make');
    await flooding.run(`for n in 1 2 3 4 5; do sh ~/.codemux/hooks/notify.sh claude <${large}; done`);
  });
  expect(await viewOf(codemux, quiet)).toMatchObject({ status: 'review', detail: 'Kept.' });
  expect(await viewOf(codemux, flooding)).toMatchObject({
    status: 'unknown',
    detail: expect.stringContaining('More events'),
  });
  await flooding.finish();
  expect(await codemux.status(flooding.pane)).toBe('review');
});

test('a kept hook from tmux goes to the pane that shows its agent, or to none', async ({ codemux }) => {
  const tmux = tmuxOf(codemux);
  await codemux.serve();
  const [first, second] = [await tmux.session('a'), await tmux.session('b')];
  const [hidden, shown] = [await puppet(codemux, first), await puppet(codemux, second)];
  await tmux.window(first, 'a', codemux.project);
  await kill(codemux, async () => {
    await shown.finish({ last_assistant_message: 'Shown.' });
    await hidden.finish({ last_assistant_message: 'Hidden.' });
  });
  const { sessions } = await codemux.json('status');
  const places = sessions.map(({ pane_id, status, detail }) => [detail, status, pane_id ?? null]);
  expect(places.toSorted()).toEqual([
    ['Hidden.', 'review', null],
    ['Shown.', 'review', second],
  ]);
});

test('what arose while the app was away is pushed once, and wakes its workspace @full', async ({ codemux }) => {
  const { requests, url } = await pushServer(codemux);
  await codemux.serve();
  await codemux.call('settings.update', { push_url: url, push_format: 'webhook', push_after_seconds: 0 });
  const [earlier, finishing, asking] = [await puppet(codemux), await puppet(codemux), await puppet(codemux)];
  const pushed = () => requests.map(({ body }) => JSON.parse(body)).map(({ pane_id, event }) => `${pane_id} ${event}`);
  const workspaceOf = ({ pane }) => pane.split(':')[0];
  const snooze = (agent) =>
    codemux.call('workspace.snooze', { workspace_id: workspaceOf(agent), until: Date.now() + 3_600_000 });
  const parked = async () =>
    (await codemux.call('workspace.list')).filter((one) => one.parked).map(({ workspace_id }) => workspace_id);
  await earlier.finish();
  await expect.poll(pushed, OFTEN).toEqual([`${earlier.pane} finished`]);
  for (const agent of [earlier, finishing]) await snooze(agent);

  await kill(codemux, async () => {
    await finishing.finish();
    await asking.report('blocked', 'May I?');
  });
  const all = [`${earlier.pane} finished`, `${finishing.pane} finished`, `${asking.pane} needs_you`];
  await expect.poll(() => pushed().toSorted(), OFTEN).toEqual(all);
  expect(await parked()).toEqual([workspaceOf(earlier)]);

  await snooze(finishing);
  await kill(codemux, async () => {});
  await codemux.call('inbox.notify', { text: 'Last' });
  await expect.poll(() => pushed().slice(all.length), OFTEN).toEqual(['null notice']);
  expect((await parked()).toSorted()).toEqual([earlier, finishing].map(workspaceOf));
});
