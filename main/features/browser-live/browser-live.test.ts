// Claude Code's hooks go through its real adapter and the reducer. The browser is a stand-in;
// e2e/window-browser-live.spec.ts has the real one.
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { bash, MINUTE, SECOND, TestPane, task } from '../../status/test-pane.fixture';
import { Emitter } from '../../system/emitter';
import { start } from '.';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function setUp() {
  const all = [];
  const panes = {
    updated: new Emitter(),
    all: () => all,
    find: (id) => all.find((pane) => pane.id === id),
    byTerminal: (id) => all.find((pane) => pane.terminalId === id),
  };
  const workspace = { id: 'w1', panes: [] };
  const layout = { changed: new Emitter(), current: { workspaces: [workspace] } };
  const browserViewers = { watchedChanged: new Emitter(), isWatched: () => false };
  const session = { workspaceId: 'w1', state: { open: true, process: 'running', url: 'http://localhost:3000/' } };
  const browsers = { changed: new Emitter(), usedByEndpoint: new Emitter(), of: () => session, all: () => [session] };
  const setProcess = (process) => {
    session.state.process = process;
    browsers.changed.emit(session);
  };
  session.suspend = () => setProcess('stopped');
  const { browserLive, window } = start({ panes, layout, browsers, browserViewers });

  function addPane(id, workspaceId = 'w1') {
    const pane = Object.assign(new TestPane(), { id, workspaceId, terminalId: `terminal-${id}`, closed: false });
    pane.does = (steps) => {
      steps(pane);
      panes.updated.emit(pane);
      return pane;
    };
    all.push(pane);
    return pane;
  }
  return {
    ...{ addPane, setProcess, browsers },
    workingAgent: (...ids) => addPane(...ids).does((pane) => pane.hook('SessionStart').prompt()),
    use: (paneId, action = async () => {}) => browserLive.during('w1', paneId, action),
    users: () => window.snapshot().live_browsers.w1?.pane_ids ?? [],
    status: () => browserLive.stateOf('w1'),
    isRunning: () => session.state.process === 'running',
    watch(isWatched) {
      browserViewers.isWatched = () => isWatched;
      browserViewers.watchedChanged.emit('w1');
    },
    dock(isDocked) {
      workspace.panes = isDocked ? [{ kind: 'browser' }] : [];
      layout.changed.emit();
    },
  };
}

test.each([
  ['review', (pane) => pane.hook('Stop')],
  ['idle', (pane) => pane.tell('turnAborted')],
  ['error', (pane) => pane.hook('StopFailure', { error: 'overloaded' })],
  ['monitoring', (pane) => pane.hook('Stop', { background_tasks: [task('shell')] })],
])('a turn that settles to %s releases the browser, and what runs after it does not light it', async (status, end) => {
  const app = setUp();
  const agent = app.workingAgent('p1');
  await app.use('p1');
  agent.does((pane) => pane.hook('PermissionRequest', bash('rm -r dist')));
  expect(app.status()).toEqual({ live: true, detached: true });

  expect(agent.does(end).status).toBe(status);
  expect(app.users()).toEqual([]);
  await app.use('p1', async () => expect(app.status().live).toBe(false));
  agent.does((pane) => pane.prompt());
  expect(app.users()).toEqual([]);
  await app.use('p1');
  expect(app.users()).toEqual(['p1']);
});

test('a working subagent keeps the browser live, and so does another agent that uses it', async () => {
  const app = setUp();
  const [first, second] = [app.workingAgent('p1'), app.workingAgent('p2', 'w2'), app.workingAgent('p3')];
  await app.use('p1');
  app.browsers.usedByEndpoint.emit({ workspaceId: 'w1', terminalId: second.terminalId });
  first.does((pane) => pane.hook('Stop', { background_tasks: [task('subagent')] }));
  expect(app.users()).toEqual(['p1', 'p2']);
  first.does((pane) => pane.hook('Stop', { background_tasks: [] }).pass(MINUTE));
  expect(app.users()).toEqual(['p2']);
  second.does((pane) => Object.assign(pane, { closed: true }));
  expect(app.status().live).toBe(false);
});

test('an action that goes on in the background after its turn is not live, but keeps the process', async () => {
  const app = setUp();
  const agent = app.workingAgent('p1');
  const waiting = app.use('p1', () => new Promise((resolve) => setTimeout(resolve, 20 * MINUTE)));
  await vi.advanceTimersByTimeAsync(15 * MINUTE);
  expect(app.status().live).toBe(true);
  agent.does((pane) => pane.hook('Stop'));
  expect(app.status().live).toBe(false);
  await vi.advanceTimersByTimeAsync(5 * MINUTE);
  await waiting;
  expect(app.isRunning()).toBe(true);
  vi.advanceTimersByTime(3 * MINUTE);
  expect(app.isRunning()).toBe(false);
});

test('a turn that never settles loses the browser ten minutes after its last action', async () => {
  const app = setUp();
  app.workingAgent('p1');
  for (let round = 0; round < 2; round++) {
    await app.use('p1');
    vi.advanceTimersByTime(10 * MINUTE - 1);
    expect(app.status().live).toBe(true);
  }
  vi.advanceTimersByTime(1);
  expect([app.status().live, app.isRunning()]).toEqual([false, true]);
  vi.advanceTimersByTime(3 * MINUTE);
  expect(app.isRunning()).toBe(false);
});

test.each(['watch', 'dock'])('the process stays for as long as the user chooses to %s the browser', async (keep) => {
  const app = setUp();
  app.workingAgent('p1');
  await app.use('p1');
  vi.advanceTimersByTime(12 * MINUTE);
  app[keep](true);
  vi.advanceTimersByTime(600 * MINUTE);
  expect(app.status().detached).toBe(keep === 'watch');
  app[keep](false);
  vi.advanceTimersByTime(3 * MINUTE - 1);
  expect(app.isRunning()).toBe(true);
  vi.advanceTimersByTime(1);
  expect([app.isRunning(), vi.getTimerCount()]).toEqual([false, 0]);
});

test('a use from outside the panes is put down to the only working agent, or else lasts half a minute', async () => {
  const app = setUp();
  app.addPane('shell');
  await app.use(null);
  await app.use('shell');
  expect(app.users()).toEqual([null, 'shell']);
  vi.advanceTimersByTime(30 * SECOND);
  expect(app.users()).toEqual([]);

  app.workingAgent('p1');
  await app.use(null);
  expect(app.users()).toEqual(['p1']);
  app.workingAgent('p2');
  await app.use(null);
  expect(app.users()).toEqual(['p1', null]);
});

test('a browser that has stopped, or did not start, is not live, also once someone else starts it', async () => {
  const app = setUp();
  app.workingAgent('p1');
  await app.use('p1');
  app.setProcess('stopped');
  expect(app.users()).toEqual([]);
  await expect(app.use('p1', () => Promise.reject(new Error('no browser is installed')))).rejects.toThrow('installed');
  app.setProcess('running');
  expect(app.users()).toEqual([]);
});
