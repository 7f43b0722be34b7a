// Cursor, Muse and Hermes, played by the programs in stand-ins/, in real panes and through the real hooks.
import { appendFileSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from './harness';
import { needs } from './harness/needs';
import { installStandIns, StandIn } from './stand-ins';

test.beforeEach(({ codemux }) => installStandIns(codemux));

/** Runs `steps`, and expects them to have raised exactly these alerts. */
function alerting(agent, title, alerts, steps) {
  return test.step(title, async () => {
    const began = Date.now();
    await steps();
    const { evidence } = await agent.explain();
    const raised = evidence.flatMap(({ at, alert }) => (at >= began && alert) || []);
    expect(raised, JSON.stringify(evidence, null, 1)).toEqual(alerts);
  });
}

async function finish(agent) {
  agent.release();
  await agent.ready();
  return agent.becomes('review');
}

function approval(agent, detail = 'rm -r build') {
  return alerting(agent, 'an approval', ['needs_you', 'finished'], async () => {
    await agent.prompt('approve');
    await agent.says('Waiting for approval');
    expect((await agent.becomes('permission')).detail).toContain(detail);
    await agent.type('\r');
    await agent.becomes('working');
    await finish(agent);
  });
}

async function everydayTurns(agent, kind, { approvalDetail, interruptKey = '\x1b', refusalEndsTurn = true } = {}) {
  await alerting(agent, 'a turn, with a command that nobody is asked about', ['finished'], async () => {
    await agent.prompt('work');
    await agent.says('Running the command');
    await agent.becomes('working');
    expect(await finish(agent)).toMatchObject({ agent: kind });
    expect((await agent.explain()).session_id).toBe(agent.session);
  });
  await approval(agent, approvalDetail);
  await alerting(agent, 'a refusal', refusalEndsTurn ? ['needs_you'] : ['needs_you', 'finished'], async () => {
    await agent.prompt('approve');
    await agent.says('Waiting for approval');
    await agent.becomes('permission');
    await agent.type('n');
    await agent.ready();
    await agent.becomes(refusalEndsTurn ? 'idle' : 'review');
  });
  await alerting(agent, 'a question', ['needs_you', 'finished'], async () => {
    await agent.prompt('question');
    await agent.says('Which colour?');
    await agent.becomes('permission');
    await agent.type('\r');
    await agent.becomes('review');
  });
  await alerting(agent, 'an interrupt', [], async () => {
    await agent.prompt('work');
    await agent.says('Running the command');
    await agent.becomes('working');
    await agent.type(interruptKey);
    await agent.ready();
    await agent.becomes('idle');
  });
  await alerting(agent, 'an error', ['failed'], async () => {
    await agent.prompt('fail');
    await agent.ready();
    await agent.becomes('error');
  });
}

function delegation(agent) {
  return alerting(agent, 'a child that works on', ['finished'], async () => {
    await agent.prompt('delegate');
    await agent.says('The child works on');
    await agent.becomes('working');
    await finish(agent);
    expect((await agent.explain()).session_id).toBe(agent.session);
  });
}

async function killAndResume(agent) {
  const { codemux, pane } = agent;
  await alerting(agent, 'a kill', ['failed'], async () => {
    await agent.prompt('work');
    await agent.says('Running the command');
    process.kill((await agent.becomes('working')).pid, 'SIGKILL');
    await agent.becomes('error');
  });
  await alerting(agent, 'a resume, and a quit', ['finished'], async () => {
    await expect(() => codemux.call('pane.resume', { target: pane })).toPass({ timeout: 15_000 });
    agent.prompts = 0;
    await agent.prompt('work');
    expect(await agent.screen()).toContain(`Resumed ${agent.session}`);
    await finish(agent);
    await agent.prompt('/quit');
    await agent.says('$');
    await codemux.call('status.seen', { target: pane });
    await expect.poll(agent.explain.bind(agent)).toMatchObject({ status: 'idle', agent: null });
  });
  expect(await agent.screen()).not.toMatch(/Hook failed|Traceback/);
}

test("Cursor's turns are followed, and the Claude hooks that it also fires count for nothing", async ({ codemux }) => {
  codemux.write('.cursor/cli-config.json', '{"display":{"showStatusIndicators":true}}');
  const usersOwn = { version: 1, hooks: { stop: [{ command: 'touch ~/own-hook-ran' }] } };
  codemux.write('.cursor/hooks.json', JSON.stringify(usersOwn));
  await codemux.serve();
  const cursor = await StandIn.start(codemux, 'agent');
  await everydayTurns(cursor, 'cursor', { approvalDetail: 'A dialog is open' });
  await killAndResume(cursor);
  expect(readFileSync(path.join(codemux.home, 'own-hook-ran'), 'utf8')).toBe('');
  expect(await codemux.cli('explain', cursor.pane, '--trace')).not.toContain('me@example.com');

  await alerting(cursor, 'print mode, which never says stop', [], async () => {
    await cursor.type('cursor-agent -p work\r');
    await cursor.says('Running the command');
    cursor.release();
    await cursor.says('$');
    await cursor.becomes('idle');
    expect((await cursor.explain()).evidence.slice(-4).map(({ status }) => status)).toContain('working');
  });
});

test("Muse's turns are followed through its managed hooks, and its reminders count for nothing", async ({
  codemux,
}) => {
  await codemux.serve();
  const muse = await StandIn.start(codemux, 'muse');
  await muse.prompt('!ls');
  await muse.ready();
  expect((await muse.explain()).evidence.map(({ status }) => status)).not.toContain('working');
  await everydayTurns(muse, 'muse');
  await delegation(muse);
  await killAndResume(muse);
});

test("Hermes's turns are followed once its plugin is installed, on newer and older builds @full", async ({
  codemux,
}) => {
  needs('python3');
  codemux.write('.hermes/active_profile', 'work\n');
  codemux.write('.hermes/profiles/work/config.yaml', 'model: local # mine\n');
  await codemux.serve();
  const unhooked = await StandIn.start(codemux, 'hermes');
  await unhooked.prompt('fail');
  await unhooked.ready();
  expect(await unhooked.explain()).toMatchObject({ status: 'idle', session_id: null });

  await codemux.cli('hooks', 'install', 'hermes');
  const hermes = await StandIn.start(codemux, 'hermes');
  await everydayTurns(hermes, 'hermes', { interruptKey: '\x03', refusalEndsTurn: false });
  expect((await hermes.becomes('error')).detail).toContain('500');
  await alerting(hermes, 'an interrupt between two attempts', [], async () => {
    await hermes.prompt('back-off');
    await hermes.says('Waiting to retry');
    await expect.poll(async () => (await hermes.explain()).evidence.at(-1).what).toContain('api_request_error');
    await hermes.type('\x03');
    await hermes.becomes('idle');
  });
  await delegation(hermes);
  await killAndResume(hermes);
  await approval(await StandIn.start(codemux, 'HERMES_BUILD=older hermes'));
});

test("Hermes's approvals are answered through its transport, and otherwise fall back to its prompt", async ({
  codemux,
}) => {
  needs('python3');
  const steps = await codemux.cli('hooks', 'install', 'hermes', '--ask');
  expect(steps).toMatch(/transport_fallback builtin`, then `hermes config set security.approval.transport codemux/);
  const consent = 'security: {approval: {transport: codemux, transport_fallback: builtin}}\n';
  appendFileSync(path.join(codemux.home, '.hermes/config.yaml'), consent);
  await codemux.serve();
  const hermes = await StandIn.start(codemux, 'hermes');
  const ask = async () => {
    await hermes.prompt('approve');
    await expect.poll(() => codemux.call('question.list'), { intervals: [25] }).toHaveLength(1);
    return (await codemux.call('question.list'))[0];
  };

  const first = await ask();
  expect(first).toMatchObject({ pane_id: hermes.pane, text: 'Run: rm -r build', hides_dialog: true });
  expect(first.choices.map(({ id }) => id)).toEqual(['allow', 'session', 'deny']);
  await codemux.call('question.answer', { question_id: first.id, choices: ['allow'] });
  await hermes.says('Running the command');
  await hermes.becomes('working');
  await finish(hermes);

  await codemux.call('question.answer', { question_id: (await ask()).id, choices: ['deny'] });
  await hermes.ready();
  await hermes.becomes('review');

  await codemux.call('question.release', { question_id: (await ask()).id });
  await hermes.says('Waiting for approval');
  await hermes.type('n');

  await ask();
  await codemux.kill();
  await codemux.serve();
  await hermes.says('Waiting for approval');
  expect((await hermes.becomes('permission')).detail).toContain('rm -r build');
  expect(await codemux.call('question.list')).toEqual([]);
  expect((await hermes.screen()).match(/Running the command/g)).toHaveLength(1);
  expect(await codemux.cli('hooks', 'uninstall', 'hermes')).toContain('remove `security.approval.transport`');
});
