import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { MAX_BUS_ENTRIES } from '../../../protocol/limits';
import { Manifests } from '../../agents/manifests';
import { parseTrace } from '../../panes/evidence/trace';
import { homePaths } from '../../system/home';
import { refOf } from '../../system/processes';
import { tempFolder } from '../../system/temp.fixture';
import { BusFolder } from './folder';
import { recordHook, stateOf } from './outside-hooks';
import { recordName } from './records';
import { markSeen, report } from './reports';

const manifests = new Manifests();
afterEach(() => vi.useRealTimers());

function openBus() {
  vi.useFakeTimers({ toFake: ['Date'] });
  const paths = homePaths(tempFolder());
  // A folder of its own for each step, as each command is a process of its own.
  const update = (change) => new BusFolder(paths).update(change);
  return {
    paths,
    update,
    report: (told) =>
      update((records) => report(records, { key: 'a', agent: 'job', state: 'working', ...told }, manifests)),
    hook: (agent, hook) =>
      update((records) => recordHook(records, manifests.find(agent), { env: {}, ...hook }, manifests)),
    after(seconds) {
      vi.setSystemTime(Date.now() + seconds * 1000);
      return new BusFolder(paths).entries();
    },
  };
}

test('a heartbeat is dropped for 20 s, but never a new title, nor the one that keeps a short time-to-live', async () => {
  const bus = openBus();
  const isWritten = async (seconds, told) => {
    const [before] = bus.after(seconds);
    await bus.report(told);
    return bus.after(0)[0].updated_at !== before.updated_at;
  };
  await bus.report();
  expect([await isWritten(19), await isWritten(1), await isWritten(1, { title: 'New' })]).toEqual([false, true, true]);
  expect([await isWritten(1, { ttl: 6 }), await isWritten(2, { ttl: 6 })]).toEqual([true, true]);
});

test('an entry goes a minute after its process, or after a week without one, and never while its process lives', async () => {
  const bus = openBus();
  const child = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)']);
  await bus.report({ key: 'dies', pid: child.pid });
  await bus.report({ key: 'lives', pid: process.pid, state: 'done' });
  await bus.report({ key: 'pidless', state: 'done' });
  child.kill();
  await once(child, 'exit');
  const keysAfter = (seconds) =>
    bus
      .after(seconds)
      .map(({ key, status }) => `${key} ${status}`)
      .sort();
  expect(keysAfter(59)).toEqual(['dies error', 'lives review', 'pidless review']);
  expect(keysAfter(1)).toEqual(['lives review', 'pidless review']);
  expect(keysAfter(7 * 24 * 3600)).toEqual(['lives review']);
  await bus.update(() => {});
  expect(new BusFolder(bus.paths).records.all().size).toBe(1);
});

test('the entry past the limit is refused, and the others can still change @full', async () => {
  const bus = openBus();
  await bus.report();
  const record = readFileSync(path.join(bus.paths.bus, recordName('a')), 'utf8');
  for (let index = 1; index < MAX_BUS_ENTRIES; index++) {
    writeFileSync(path.join(bus.paths.bus, recordName(`k${index}`)), record.replace('"a"', `"k${index}"`));
  }
  await expect(bus.report({ key: 'more' })).rejects.toThrow(/5000 entries/);
  await bus.report({ state: 'blocked' });
  expect(JSON.parse(readFileSync(bus.paths.state, 'utf8')).sessions[0]).toMatchObject({ key: 'a', state: 'blocked' });
}, 60_000);

test.each([
  ['opencode/error', 'error', 'Incorrect API key'],
  ['opencode/subagent-permission', 'review', undefined],
  ['opencode/permission-denied', 'idle', undefined],
  ['pi/retry', 'review', 'Recovered after two failures.'],
  ['codex/subagent', 'review', 'The tool has finished.'],
  ['claude/tool.osc7501', 'review', expect.any(String)],
])('the hooks of %s alone, each read by another process, end as %s', async (trace, status, detail) => {
  const bus = openBus();
  const lines = parseTrace(readFileSync(new URL(`../../../e2e/traces/${trace}.jsonl`, import.meta.url), 'utf8'));
  for (const { kind, payload, ctx } of lines) {
    if (kind === 'hook')
      await bus.hook(trace.split('/')[0], {
        payload: { ...payload, ctx },
        caller: { pid: process.pid, headless: false },
      });
  }
  expect(bus.after(1).map((entry) => [entry.status, entry.detail])).toEqual([[status, detail]]);
});

test('a result that was seen stays seen through later hooks, and the end of the session removes it', async () => {
  const bus = openBus();
  const hook = (event, more) => bus.hook('claude', { payload: { hook_event_name: event, session_id: 'S', ...more } });
  await hook('UserPromptSubmit', { prompt: 'Fix it' });
  await hook('Stop');
  await bus.update((records) => markSeen(records, bus.after(0)));
  await hook('Notification', { notification_type: 'idle_prompt' });
  expect(bus.after(0)).toMatchObject([{ key: 'S', status: 'idle', title: 'Fix it' }]);
  await hook('SessionEnd', { reason: 'other' });
  expect(bus.after(0)).toEqual([]);
});

test('hooks that come out of order, and too late to be traced, still make one entry', async () => {
  const bus = openBus();
  const caller = { pid: process.pid, headless: false };
  const hook = (event, at, more) =>
    bus.update((records) =>
      recordHook(
        records,
        manifests.find('claude'),
        { env: {}, payload: { hook_event_name: event, session_id: 'S' }, ...more },
        manifests,
        Date.now() + at,
      ),
    );
  await hook('UserPromptSubmit', 0);
  await hook('Stop', 20, { caller });
  await hook('PreToolUse', 10);
  expect(bus.after(1)).toMatchObject([{ key: 'S', status: 'review', pid: process.pid }]);
  expect(new BusFolder(bus.paths).records.all().size).toBe(1);
});

test('a key that is used again does not inherit a dead process', async () => {
  const bus = openBus();
  await bus.report({ state: 'done', pid: 2 ** 22 + 1, title: 'Old' });
  await bus.report();
  expect(bus.after(0).map(({ status, pid, title }) => [status, pid, title])).toEqual([
    ['working', undefined, undefined],
  ]);
});

test.each(['claude', 'codex'])("an unseen result goes with %s's session", async (agent) => {
  const bus = openBus();
  const hook = (event) => bus.hook(agent, { payload: { hook_event_name: event, session_id: 'S', reason: 'other' } });
  for (const event of ['UserPromptSubmit', 'Stop']) await hook(event);
  expect(bus.after(0)).toMatchObject([{ key: 'S', status: 'review' }]);
  await hook('SessionEnd');
  expect(bus.after(0)).toEqual([]);
});

test('while the app runs, a death is not pruned before the app has noted its time', async () => {
  const bus = openBus();
  await bus.update((records) => records.putSnapshot({ app: refOf(process.pid), panes: [], seen: [] }));
  await bus.report({ pid: 2 ** 22 + 1 });
  expect(bus.after(600)).toMatchObject([{ status: 'error' }]);
});

test('a hook that a keeper sends again after a crash counts once', async () => {
  const bus = openBus();
  const hook = { env: {}, payload: { hook_event_name: 'UserPromptSubmit', session_id: 'A', prompt: 'Fix it' } };
  const promptsAfter = (at) =>
    bus.update((records) => {
      recordHook(records, manifests.find('claude'), hook, manifests, at);
      return stateOf([...records.all().values()][0], manifests).turn.prompts;
    });
  const at = Date.now() - 5000;
  expect([await promptsAfter(at), await promptsAfter(at), await promptsAfter(at + 2000)]).toEqual([1, 1, 2]);
});
