// Where an agent's hooks say too little, or the wrong thing.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, isRunning } from './harness';
import { Copilot, Gemini, Kilo, OldClaude, OpenCode, Pi, test } from './harness/agents';
import { OFTEN, STARTS_WITHIN_MS } from './harness/agents/agent';

const INTERRUPT_TO_IDLE_MS = 1500;
/** With a plugin and no network, OpenCode by itself waits 70 s for a download. */
const PROMPT_START_MS = 45_000;

const readInHome = (codemux, name) => readFileSync(path.join(codemux.home, name), 'utf8');

test.describe.configure({ mode: 'parallel' });

for (const Agent of [OldClaude, Copilot]) {
  test(`${Agent.label}: an interrupt that fires no hook gives Idle, but an Esc that closes a menu does not`, async ({
    install,
    codemux,
  }) => {
    const agent = await install(Agent);
    await codemux.serve();
    const pane = await agent.start();
    const story = await agent.follow(pane);
    await agent.beginLongTurn(pane);

    await agent.press(pane, '/');
    await codemux.expectText(pane, '/add-dir');
    await agent.press(pane, 'Escape');
    await expect.poll(() => codemux.text(pane), OFTEN).not.toContain('/add-dir');
    await sleep(2 * INTERRUPT_TO_IDLE_MS);
    expect(agent.model.slowReplies).toBe(1);
    expect(await story()).toEqual({ statuses: ['working'], alerts: [] });

    await agent.press(pane, 'BSpace');
    await agent.interrupt(pane);
    await expect.poll(() => agent.model.slowReplies, { intervals: [10] }).toBe(0);
    await expect
      .poll(story, { ...OFTEN, timeout: INTERRUPT_TO_IDLE_MS })
      .toEqual({ statuses: ['working', 'idle'], alerts: [] });

    await test.step('Ctrl+C while a command runs', async () => {
      await agent.runApproved(pane, 'bash job.sh');
      await agent.jobPid();
      await agent.press(pane, 'C-c');
      await codemux.until(pane, 'idle', 5);
      expect((await story()).alerts).not.toContain('finished');
    });
  });
}

test('Pi takes a first prompt that looks like an option, or like a file', async ({ install, codemux }) => {
  await install(Pi);
  await codemux.serve();
  for (const prompt of ['--help mock:plain', '@nobody mock:plain']) {
    const { pane_id } = await codemux.call('workspace.create', { path: codemux.project, agent: 'pi', prompt });
    await codemux.until(pane_id, 'review', STARTS_WITHIN_MS / 1000);
  }
});

for (const Agent of [Gemini, Copilot]) {
  test(`${Agent.label}: the question of trusting a folder needs you, and send does not answer it`, async ({
    install,
    codemux,
  }) => {
    const agent = await install(Agent);
    await codemux.serve();
    const pane = await codemux.workspace(codemux.folder('code/new'));
    await codemux.shell(pane, agent.command);
    await codemux.expectText(pane, /Do you trust/, { timeout: STARTS_WITHIN_MS });
    await codemux.until(pane, 'permission');
    await expect(agent.send(pane, 'hello')).rejects.toThrow('waiting for an answer');

    await agent.press(pane, 'Enter');
    await codemux.until(pane, 'idle');
    await agent.ready(pane);
    await agent.turn(pane);
  });
}

test('Old Claude Code is given no event that it would warn of', async ({ install, codemux }) => {
  const claude = await install(OldClaude);
  await codemux.serve();
  const pane = await claude.start();
  expect(await codemux.text(pane)).not.toContain('Settings Warning');
  const events = Object.keys(JSON.parse(readInHome(codemux, '.claude/settings.json')).hooks);
  expect(events).toContain('Stop');
  expect(events).not.toContain('Interrupt');
});

test("Copilot: neither an automatic approval nor a project's Claude hooks mislead", async ({ install, codemux }) => {
  const copilot = await install(Copilot);
  codemux.repository('code/project');
  const spy = { Stop: [{ hooks: [{ type: 'command', command: `touch ${copilot.inProject('fired')}` }] }] };
  copilot.writeJson(copilot.inProject('.claude/settings.json'), { hooks: spy });
  await codemux.cli('hooks', 'install', 'claude', '--scope', 'project');
  await codemux.serve();
  const pane = await copilot.start({ command: "copilot --allow-tool 'shell(sleep)'" });
  const story = await copilot.follow(pane);

  await copilot.send(pane, 'mock:bash sleep 2');
  const { key } = await codemux.until(pane, 'review');
  expect((await codemux.evidence(pane)).map(({ what }) => what)).toContain('permissionRequest hook');
  await expect.poll(() => existsSync(copilot.inProject('fired')), OFTEN).toBe(true);
  expect(await copilot.turn(pane)).toMatchObject({ agent: 'copilot', key });
  expect(await story()).toEqual({
    statuses: ['working', 'review', 'working', 'review'],
    alerts: ['finished', 'finished'],
  });
});

test('Copilot: a background shell gives Monitoring until it ends, and Stop ends it', async ({ install, codemux }) => {
  const copilot = await install(Copilot);
  await codemux.serve();
  const pane = await copilot.start();
  await copilot.startJob(pane);
  await codemux.until(pane, 'monitoring');
  copilot.releaseJob();
  // It answers the shell's end with a turn of its own.
  await codemux.expectText(pane, /completed.*Done\./s);
  await codemux.until(pane, 'review');

  copilot.resetJob();
  const job = await copilot.startJob(pane);
  await codemux.until(pane, 'monitoring');
  await codemux.call('monitor.stop_all', { target: pane });
  await expect.poll(() => isRunning(job), OFTEN).toBe(false);
  await codemux.until(pane, 'review');
});

test('Gemini keeps its commented settings, and where it runs no hook its title tells all', async ({
  install,
  codemux,
}) => {
  const gemini = await install(Gemini);
  const comments = (text) => text.match(/\/\/ .*|\/\*.*\*\//g);
  const before = comments(readInHome(codemux, '.gemini/settings.json'));
  gemini.writeJson('.gemini/trustedFolders.json', { [codemux.project]: 'DO_NOT_TRUST' });
  await codemux.serve();
  const pane = await gemini.start();
  expect(readInHome(codemux, '.gemini/settings.json')).toContain('notify.sh');
  expect(comments(readInHome(codemux, '.gemini/settings.json'))).toEqual(before);

  const story = await gemini.follow(pane);
  await gemini.type(pane, gemini.guarded('bash job.sh'));
  await gemini.approve(pane);
  await gemini.jobPid();
  await codemux.until(pane, 'working', 1);
  gemini.releaseJob();
  await codemux.until(pane, ['review', 'idle']);
  expect((await story()).statuses.slice(0, 3)).toEqual(['working', 'permission', 'working']);
  expect((await codemux.evidence(pane)).filter(({ what }) => what.includes('hook'))).toEqual([]);
});

test('OpenCode: a child session keeps the turn Working, and is never the one to resume', async ({
  install,
  codemux,
}) => {
  const opencode = await install(OpenCode);
  codemux.env.OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS = 'true';
  await codemux.serve();
  const pane = await opencode.start();
  const { key } = await opencode.turn(pane);

  for (const script of ['agent', 'bgagent']) {
    await test.step(script, async () => {
      opencode.resetJob();
      const story = await opencode.follow(pane);
      const answers = () => opencode.countOnScreen(pane, 'Done.');
      const before = await answers();
      await opencode.send(pane, `mock:${script} mock:bash bash job.sh`);
      await expect.poll(story, OFTEN).toMatchObject({ alerts: ['needs_you'] });
      await opencode.approve(pane);
      await opencode.jobPid();
      // The root has its last word while a background child still works.
      if (script === 'bgagent') await expect.poll(answers, OFTEN).toBeGreaterThan(before);
      await codemux.until(pane, 'working', 1);
      opencode.releaseJob();
      expect(await codemux.until(pane, 'review')).toMatchObject({ key });
      await opencode.turn(pane);
      expect(await story()).toEqual({
        statuses: ['working', 'permission', 'working', 'review', 'working', 'review'],
        alerts: ['needs_you', 'finished', 'finished'],
      });
    });
  }
});

for (const Agent of [OpenCode, Kilo]) {
  test(`${Agent.label} starts promptly with our plugin and no network, and its own approvals raise no alert`, async ({
    install,
    codemux,
  }) => {
    const agent = await install(Agent);
    await codemux.serve();
    const startedAt = Date.now();
    const pane = await agent.start({ command: `${agent.command} --auto` });
    const story = await agent.follow(pane);
    await agent.send(pane, agent.guarded('sleep 2'));
    // Only the plugin knows the session.
    expect((await codemux.until(pane, 'review')).key).toMatch(/^ses_/);
    expect(Date.now() - startedAt).toBeLessThan(PROMPT_START_MS);
    expect(await story()).toEqual({ statuses: ['working', 'review'], alerts: ['finished'] });
  });
}
