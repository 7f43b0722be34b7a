// What a pane and doctor say of the real agents' hooks.
import { appendFileSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import path from 'node:path';
import { expect } from './harness';
import { Claude, Codex, Gemini, OpenCode, OpenCode2, Pi, QUICK, test } from './harness/agents';
import { OFTEN } from './harness/agents/agent';

const warningIn = (codemux, pane) =>
  expect.poll(async () => (await codemux.call('integration.report')).warnings[pane] ?? null, {
    ...OFTEN,
    timeout: 30_000,
  });

test('Claude Code without its hooks is repaired as it runs @full', QUICK, async ({ install, codemux }) => {
  const claude = await install(Claude);
  await codemux.serve();
  await codemux.workspace();
  claude.writeJson('.claude/settings.json', { verbose: true });
  const pane = await claude.start();
  await warningIn(codemux, pane).toMatchObject({ agent: 'claude', mend: 'install' });
  await claude.turn(pane);
  const session = async () => (await codemux.call('status.explain', { target: pane })).session_id;
  expect(await session()).toBeNull();

  await codemux.call('integration.install', { agent: 'claude', pane_id: pane });
  await warningIn(codemux, pane).toBeNull();
  // It takes a few seconds to notice its settings.
  await expect.poll(() => claude.turn(pane).then(session), { timeout: 30_000 }).not.toBeNull();
});

test("Codex's pane and doctor ask for trust until the user gives it", async ({ install, codemux }) => {
  const codex = await install(Codex);
  await codemux.serve();
  const pane = await codemux.workspace();
  const doctor = async () => {
    const { code, stdout } = await codemux.run(['doctor', '--json']);
    return { code, ...JSON.parse(stdout).agents.find(({ agent }) => agent === 'codex') };
  };
  await codemux.shell(pane, codex.command);
  await warningIn(codemux, pane).toMatchObject({ remedy: expect.stringContaining('Hooks need review'), mend: null });
  expect(await doctor()).toMatchObject({ code: 1, registered: true, hooked: false, trusted: false });

  await codemux.expectText(pane, codex.screens.trust);
  await codex.ready(pane);
  await warningIn(codemux, pane).toBeNull();
  expect(await doctor()).toMatchObject({ code: 0, trusted: true });

  codemux.write('.codex/config.toml', 'model = [');
  expect(await doctor()).toMatchObject({ code: 1, fault: { cause: expect.stringContaining('config.toml:1') } });
});

for (const [Agent, event, question] of [
  [OpenCode, 'chat.message'],
  [Pi, 'before_agent_start', /Trust project folder/],
]) {
  test(`${Agent.label}, with the plugin in both scopes, tells each event once`, async ({ install, codemux }) => {
    const agent = await install(Agent);
    const [project] = (await codemux.json('hooks', 'install', agent.kind, '--path', codemux.project)).agents;
    const [user] = (await codemux.json('hooks', 'install', agent.kind)).agents;
    codemux.write('.codemux/settings.json', '{"register_hooks": false}');
    await codemux.serve();
    const pane = await codemux.workspace();
    const log = codemux.write('log', '');
    for (const { file, scope } of [project, user]) {
      appendFileSync(file, `import { appendFileSync } from 'node:fs'; appendFileSync('${log}', 'loaded-${scope} ');`);
    }
    // A pane's evidence leaves out events that change nothing, so they are counted at the notifier.
    const notifier = path.join(codemux.codemuxHome, 'hooks/notify.sh');
    renameSync(notifier, `${notifier}.real`);
    codemux.write(notifier, `tee -a ${log} | /bin/sh "$0.real" "$@"`);

    await codemux.shell(pane, agent.command);
    if (question) await agent.answer(pane, () => agent.press(pane, 'Enter'), question);
    await agent.ready(pane);
    await agent.turn(pane);
    const told = readFileSync(log, 'utf8');
    expect(new Set(told.match(/loaded-\w+/g))).toEqual(new Set(['loaded-user', 'loaded-project']));
    expect(told.split(`"type":"${event}"`).length - 1).toBe(1);
  });
}

for (const Agent of [Claude, OpenCode2]) {
  test(`${Agent.label}: a turn without hooks is a fault, until that version is heard`, async ({ install, codemux }) => {
    const agent = await install(Agent);
    await codemux.serve();
    const reported = async () => (await codemux.call('integration.report')).agents.find((a) => a.agent === agent.kind);
    const pane = await agent.start({ command: `env -u CODEMUX_HOOK_PORT -u CODEMUX_SESSION_ID ${agent.command}` });
    expect(await reported()).toMatchObject({ registered: true, hooked: false, fault: null });
    await agent.type(pane, 'mock:plain');
    await expect.poll(reported, { timeout: 45_000 }).toMatchObject({ silent: true, fault: { mend: null } });

    await agent.turn(await agent.start());
    await expect.poll(reported).toMatchObject({ hooked: true });
    const { agents } = await codemux.json('doctor');
    expect(agents.find((one) => one.agent === agent.kind)).toMatchObject({ hooked: true, fault: null });
  });
}

test("reading Gemini's version leaves nothing in its folder", async ({ install, codemux }) => {
  await install(Gemini);
  const files = () => readdirSync(path.join(codemux.home, '.gemini'), { recursive: true });
  const before = files();
  const { stdout } = await codemux.run(['hooks', 'status', 'gemini', '--json']);
  expect(stdout).toMatch(/"agent_version": ?"\d+\./);
  expect(files()).toEqual(before);
  expect(readdirSync(codemux.env.TMPDIR).filter((name) => name.startsWith('codemux-version'))).toEqual([]);
});
