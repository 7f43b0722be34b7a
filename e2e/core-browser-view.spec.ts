// What the core sends to a window that shows a page, and when it stops.
import { reachApp } from '../main/system/rpc/control-client';
import { expect, test } from './harness';
import { serveSite } from './harness/browser';

const MOVING = `<script>
  const step = (time) => { document.documentElement.style.background = 'hsl(' + time + ' 80% 50%)'; requestAnimationFrame(step) };
  step(0);
  setInterval(() => { console.log('tick'); fetch('/tick') }, 50);
</script>`;

test('a page streams only while a window that is not hidden shows it @full', async ({ codemux }) => {
  await codemux.serve();
  const site = await serveSite(codemux, { '/': MOVING, '/tick': 'ok' });
  const [workspace_id] = (await codemux.workspace()).split(':');
  await codemux.call('browser_view.open', { workspace_id, url: site.url });

  const view_id = 'pane';
  const events = [];
  const { client, close } = await reachApp(codemux.codemuxHome, undefined, (message) => {
    if (message.event.startsWith('browser_view.')) events.push(message);
    if (message.event === 'browser_view.frame') client.tell('browser_view.ack', { view_id });
  });
  codemux.cleanUps.push(close);
  const attach = (room?) => client.call('browser_view.attach', { workspace_id, view_id, room });
  const setHidden = (hidden) => client.call('window.focus', { focused: false, hidden });
  const lastFrame = () => events.findLast(({ event }) => event === 'browser_view.frame')?.data;
  async function expectSilence() {
    events.length = 0;
    const ticks = site.requests.length;
    await expect.poll(() => site.requests.length).toBeGreaterThan(ticks + 10);
    expect(events).toEqual([]);
  }

  await client.call('window.attach', {});
  await expectSilence();
  await attach();
  await expect.poll(lastFrame).toMatchObject({ width: 1280, height: 800 });
  await attach({ width: 500, height: 400, scale: 1 });
  await expect.poll(lastFrame).toMatchObject({ width: 500, height: 400 });
  await setHidden(true);
  await expectSilence();
  await setHidden(false);
  await expect.poll(lastFrame).toBeDefined();
  await client.call('browser_view.detach', { view_id });
  await expectSilence();
});

test('commands for terminals and agents refuse a browser pane, and the others take it @full', async ({ codemux }) => {
  await codemux.serve();
  const terminal = await codemux.workspace();
  const { pane_id } = await codemux.call('browser_view.show', { workspace_id: 'w1', split: 'right' });
  for (const args of [['read'], ['send', 'hi'], ['send', '--shell', 'ls'], ['keys', 'Enter']]) {
    const { stderr } = await codemux.run([args[0], pane_id, ...args.slice(1)]);
    expect(stderr).toContain(`${pane_id} is a browser, which`);
  }
  expect(await codemux.status(pane_id)).toBe('idle');
  await codemux.call('pane.close', { target: terminal });
  await codemux.call('workspace.close', { workspace_id: 'w1' });
  await codemux.call('closed.reopen', {});
  expect(await codemux.call('pane.list')).toMatchObject([{ pane_id, kind: 'browser', pid: null }]);
});
