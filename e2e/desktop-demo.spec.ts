import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { allProcesses, descendantsOf, environmentOf, isAlive } from '../main/system/processes';
import { test } from './demo.fixture';
import { expect } from './harness';

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true }).map((name) => [name, lstatSync(path.join(folder, name)).mtimeMs]);

async function expectNothingLeft(codemux, demo, end) {
  const started = descendantsOf(demo.child.pid);
  await end();
  expect(await demo.exited, demo.output).toBe(0);
  const temporary = path.join(codemux.root, 'tmp');
  const strays = allProcesses().filter(({ pid }) => environmentOf(pid).HOME?.startsWith(temporary));
  expect([...started.filter(isAlive), ...strays]).toEqual([]);
  expect(readdirSync(temporary)).toEqual([]);
}

test('the demo shows every status, follows its visitor, and touches nothing @full', async ({ codemux, startDemo }) => {
  test.slow();
  codemux.write('.claude/settings.json', '{}');
  for (const name of ['XDG_CONFIG_HOME', 'XDG_CACHE_HOME', 'CLAUDE_CONFIG_DIR', 'CODEMUX_HOME']) {
    codemux.env[name] = codemux.folder(name);
  }
  const before = filesIn(codemux.home);
  const demo = await startDemo().ready();
  expect(await demo.call('app.health')).toMatchObject({ mode: 'desktop' });
  const panes = await demo.everyStatus();
  const until = (target, status) => demo.call('status.wait', { target, until: [status], timeout_ms: 20_000 });

  const { notices } = await demo.call('window.attach');
  // The test's display has no notification daemon, and the app rightly says so.
  expect(notices.filter(({ text }) => !text.includes('could not show a notification'))).toEqual([]);
  expect((await demo.call('pane.text', { target: panes.idle, lines: 20 })).text).toContain('Scripted agent');
  expect(await until(panes.permission, 'permission')).toMatchObject({ detail: 'Run: npm run db:migrate -- --to 42' });

  const visit = async (target, act, ...statuses) => {
    await act(target);
    for (const status of statuses) await until(target, status);
  };
  const press =
    (...keys) =>
    (target) =>
      demo.call('pane.keys', { target, keys });
  const send = (text) => (target) => demo.call('pane.send', { target, text });
  const answer = (choice) => async (target) => {
    const asked = async () => (await demo.call('question.list')).find(({ pane_id }) => pane_id === target);
    await expect.poll(asked, { intervals: [50] }).toBeDefined();
    await demo.call('question.answer', { question_id: (await asked()).id, choices: [choice] });
  };
  const askThen = (target, act, ...statuses) =>
    visit(target, send('ask'), 'permission').then(() => visit(target, act, ...statuses));
  await Promise.all([
    visit(panes.permission, answer('allow'), 'working', 'review'),
    // `send` refuses this agent in mid-turn, so the visitor types.
    visit(panes.working, press(...'fail', 'Enter'), 'error'),
    visit(panes.unknown, press('Escape'), 'idle'),
    visit(panes.idle, send('Two\nlines'), 'working', 'review'),
    askThen(panes.error, press('n'), 'idle').then(() => askThen(panes.error, answer('deny'), 'idle')),
    askThen(panes.review, press('y'), 'working'),
    visit(panes.monitoring, (target) => demo.call('monitor.stop_all', { target })),
  ]);
  expect(await demo.call('question.list')).toEqual([]);
  expect(await demo.call('monitor.get', { target: panes.monitoring })).toMatchObject({ monitoring: false });
  expect(readFileSync(path.join(demo.home, '../code/design/NOTES.md'), 'utf8')).toBe('Two\nlines\n\n');

  // As closing the window does, this leaves the terminals running.
  await expectNothingLeft(codemux, demo, () => demo.call('app.quit'));
  expect(filesIn(codemux.home)).toEqual(before);
});

test('with no display it serves, beside a real Codemux, until Ctrl+C @full', async ({ codemux, startDemo }) => {
  delete codemux.env.DISPLAY;
  await codemux.serve();
  const pane = await codemux.workspace();
  const { terminal_id } = await codemux.pane(pane);
  const before = await codemux.json('pane', 'list');
  // As when it is started in one of the real one's panes.
  Object.assign(codemux.env, { CODEMUX_HOME: codemux.codemuxHome, CODEMUX_SESSION_ID: terminal_id });

  const demo = await startDemo().ready();
  expect(demo.output).toContain('There is no display');
  expect(await (await fetch(demo.url)).text()).toContain('<title>Codemux');
  await demo.call('status.wait', { any: true, until: ['permission'], timeout_ms: 20_000 });
  await expectNothingLeft(codemux, demo, () => demo.pressCtrlC());
  expect(await codemux.json('pane', 'list')).toEqual(before);
});

test('killing the command leaves nothing either @full', async ({ codemux, startDemo }) => {
  const demo = await startDemo('--browser').ready();
  const started = descendantsOf(demo.child.pid);
  demo.child.kill('SIGKILL');
  await expect.poll(() => [...started.filter(isAlive), ...readdirSync(path.join(codemux.root, 'tmp'))]).toEqual([]);
});

test('Ctrl+C while it starts leaves nothing either @full', async ({ codemux, startDemo }) => {
  const temporary = codemux.folder('../tmp');
  for (const sign of ['code', '.codemux/run']) {
    const demo = startDemo('--browser');
    const hasSign = () =>
      readdirSync(temporary).some((home) => lstatSync(path.join(temporary, home, sign), { throwIfNoEntry: false }));
    await expect.poll(hasSign, { intervals: [5] }).toBe(true);
    await expectNothingLeft(codemux, demo, () => demo.pressCtrlC());
  }
});
