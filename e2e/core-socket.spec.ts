// The control socket, as herdr's clients use it.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { expect, test } from './harness';
import { puppet } from './harness/puppet';
import { herdrClient, line } from './harness/socket';

const STATUS = 'pane.agent_status_changed';
const soon = (read) => expect.poll(read, { intervals: [20] });

test("an agent's turns, in records, waits and events, and across a restart", async ({ codemux }) => {
  await codemux.serve();
  const { ask, agent: record, codeOf, subscribe } = herdrClient(codemux);
  const agent = await puppet(codemux);
  const target = agent.pane;
  expect(await ask('ping')).toMatchObject({ type: 'pong', protocol: 20, server: 'codemux' });
  expect((await ask('agent.list')).agents).toEqual([]);
  expect(await codeOf('agent.prompt', { target, text: 'touch ran' })).toBe('agent_not_found');

  const events = await subscribe({ type: STATUS, pane_id: target });
  await agent.hook('SessionStart');
  const fresh = await record(target);
  expect(fresh).toMatchObject({ agent: 'claude', agent_status: 'idle', state_change_seq: 0, tab_id: 'w1:t1' });

  const turn = ask('agent.prompt', { target, text: 'go', wait: {} });
  await soon(agent.typed).toBe('\x1b[200~go\x1b[201~\r');
  await agent.prompt();
  const working = await record(target);
  await agent.hook('PreToolUse', { tool_name: 'Read' });
  expect((await record(target)).state_change_seq, 'a heartbeat').toBe(working.state_change_seq);
  expect(await codeOf('agent.wait', { target, timeout_ms: 1 })).toBe('timeout');

  await agent.ask('make');
  expect((await turn).agent).toMatchObject({ agent_status: 'blocked', detail: 'Run: make' });
  expect(await codeOf('agent.prompt', { target, text: 'yes' })).toBe('agent_blocked');
  expect(await codeOf('agent.prompt', { target: 'nobody', text: '\x1b\n' })).toBe('empty_agent_prompt');
  expect(events.at(-1).data.agent_status, 'a rule may yet answer').toBe('working');
  await agent.hook('Notification', { notification_type: 'permission_prompt' });
  await agent.hook('Stop', { last_assistant_message: 'Built' });
  const done = (await ask('agent.wait', { target })).agent;
  expect(done).toMatchObject({ agent_status: 'done', status: 'review', last_turn: { outcome: 'finished' } });
  expect(done.state_change_seq).toBeGreaterThan(working.state_change_seq);
  const filtered = await subscribe({ type: STATUS, agent_status: 'done' });
  await soon(() => filtered).toMatchObject([{ event: STATUS, data: { pane_id: target } }]);

  await codemux.call('monitor.start', { target });
  expect(await record(target)).toMatchObject({ agent_status: 'done', state_labels: { done: 'Monitoring' } });
  await codemux.call('monitor.clear', { target });
  const same = { agent_status: 'idle', state_change_seq: done.state_change_seq, occupant: fresh.occupant };
  expect((await ask('agent.focus', { target })).agent).toMatchObject({ ...same, focused: true });
  await soon(() => events.map(({ data }) => `${data.agent_status} ${data.status}`)).toEqual([
    ...['idle idle', 'working working', 'blocked permission'],
    ...['done review', 'done monitoring', 'done review', 'idle idle'],
  ]);

  await codemux.kill();
  await codemux.serve();
  expect(await record(target)).toMatchObject(same);
  await codemux.kill();
  await agent.report('working');
  await agent.report('done');
  await codemux.serve();
  const unheard = await record(target);
  expect(unheard).toMatchObject({ agent_status: 'done', occupant: fresh.occupant });
  expect(unheard.state_change_seq).toBeGreaterThan(done.state_change_seq);

  await agent.report('working');
  await agent.report('error', 'Overloaded');
  await soon(() => record(target)).toMatchObject({ agent_status: 'done', status: 'error', detail: 'Overloaded' });
  expect((await ask('agent.explain', { target })).explain.reason).toContain('failed');
});

test('agents, panes and tabs come and go, and a wait stays with its agent', async ({ codemux }) => {
  await codemux.serve();
  const { ask, agent: record, codeOf, subscribe } = herdrClient(codemux);
  const kinds =
    'pane.created pane.agent_detected pane.exited pane.closed pane.moved tab.created tab.closed tab.renamed';
  const events = await subscribe(...`${kinds} workspace.created`.split(' ').map((type) => ({ type })));
  const [first, second] = [await puppet(codemux), await puppet(codemux)];
  await first.prompt();
  await second.hook('SessionStart');
  const target = first.pane;
  await expect(record('claude')).rejects.toThrow(
    'agent_target_ambiguous: "claude" matches w1:p1 (working, "Fix the build"), w2:p1 (idle)',
  );
  expect(await codeOf('events.subscribe', { subscriptions: [{ type: STATUS, pane_id: 'w9:p9' }] })).toBe(
    'pane_not_found',
  );
  expect(await codeOf('tab.list', { workspace_id: 'w9' })).toBe('workspace_not_found');
  const stalled = codeOf('agent.prompt', { target: second.pane, text: 'unheard', wait: {} });

  await codemux.call('tab.rename', { tab_id: 'w1:t1', name: 'build' });
  expect((await ask('tab.list', { workspace_id: 'w1' })).tabs).toMatchObject([
    { tab_id: 'w1:t1', number: 1, label: 'build', pane_count: 1, agent_status: 'working' },
  ]);

  const statuses = await subscribe({ type: STATUS, pane_id: target });
  const waiting = codeOf('agent.wait', { target });
  const { occupant } = await record(target);
  process.kill(first.pid, 'SIGKILL');
  expect(await waiting).toBe('agent_not_running');
  await soon(() => statuses).toMatchObject([{ data: { agent_status: 'unknown', status: 'error' } }]);
  expect((await ask('agent.list')).agents).toMatchObject([{ pane_id: second.pane }]);

  await codemux.shell(target, `sh -c 'printf "\\033]7501;state=idle:app=claude-code\\007"; sleep 600'`);
  await soon(() => statuses.at(-1).data.occupant).toBeDefined();
  expect((await record(target)).occupant).not.toBe(occupant);
  await codemux.call('pane.close', { target });
  await codemux.call('pane.create', { workspace_id: 'w2', command: ['true'] });
  await soon(() => events.map(({ event, data }) => (data.released ? 'released' : event))).toEqual([
    ...['workspace_created', 'tab_created', 'pane_created', 'workspace_created', 'tab_created', 'pane_created'],
    ...['pane_agent_detected', 'pane_agent_detected', 'tab_renamed', 'released', 'pane_agent_detected'],
    ...['pane_closed', 'pane.closed', 'tab_closed', 'tab_created', 'pane_created', 'pane_exited', 'pane.exited'],
  ]);
  expect(await stalled).toBe('agent_prompt_stalled');
});

test('each source and format of a read, and clients that are slow, silent or hasty', async ({ codemux }) => {
  await codemux.serve();
  const { ask, codeOf, open } = herdrClient(codemux);
  const pane_id = await codemux.workspace();
  const command = `seq 3000; printf '\\033[31m%0130d\\033[m\\n' 7`;
  await codemux.call('pane.send', { target: pane_id, text: command, shell: true, wait: true });
  await codemux.expectText(pane_id, /07\n\$$/);
  const read = async (source, more) => (await ask('pane.read', { pane_id, source, ...more })).read;
  const long = '7'.padStart(130, '0');
  expect(await read('recent', { lines: 2 })).toMatchObject({ text: `${long.slice(120)}\n$`, truncated: true });
  expect((await read('recent_unwrapped', { lines: 2 })).text).toBe(`${long}\n$`);
  expect((await read('recent', { lines: 2, format: 'ansi' })).text).toBe(`\x1b[0;31m${long.slice(120)}\x1b[m\n$`);
  const readings = [
    read('visible'),
    read('detection'),
    read('recent', { lines: null }),
    read('recent', { lines: 5000 }),
  ];
  expect((await Promise.all(readings)).map((each) => each.text.split('\n').length)).toEqual([32, 32, 80, 1000]);
  expect(await codeOf('pane.read', { pane_id: 'w9:p9', source: 'recent' })).toBe('pane_not_found');
  expect(await codeOf('pane.read', { pane_id, source: 'old' })).toBe('invalid_request');
  expect(await codeOf('agent.start')).toBe('invalid_request');

  const [silent, halfALine, deaf, babbler] = [open(), open(), open(), open()];
  halfALine.write('{"id":"r1","method":');
  deaf.write(line('pane.text', { target: pane_id, lines: 10_000 }, 1).repeat(20_000));
  babbler.resume().write(Buffer.from('\xff\0}{\n'.repeat(200_000), 'latin1'));

  const halfClosed = async (...request) => JSON.parse(await text(open().end(line(...request))));
  expect((await halfClosed('pane.read', { pane_id, source: 'recent', lines: 1 })).result.read.text).toBe('$');
  expect((await halfClosed('status.wait', { target: pane_id, until: ['error'] })).error.message).toContain('cancelled');
  halfALine.write('"ping"}\n');
  expect(JSON.parse(await text(halfALine)).result.type).toBe('pong');

  const own = open();
  const replies = createInterface(own);
  own.write(line('status.wait', { target: pane_id, until: ['error'] }, 1));
  for (const id of [2, 3]) {
    own.write(line('ping', {}, id));
    expect(JSON.parse((await once(replies, 'line'))[0]).id).toBe(id);
  }
  expect(deaf.writableLength, 'its requests are left unread').toBeGreaterThan(0);
  for (const socket of [silent, deaf, babbler, own]) socket.destroy();
  await codemux.cli('health');
});
