// What a pane and doctor say of the real agents' hooks.
import { expect } from './harness';
import { Claude, Codex, OpenCode, Pi, QUICK, test } from './harness/agents';
import { OFTEN } from './harness/agents/agent';

const warningIn = (codemux, pane) =>
  expect.poll(async () => (await codemux.call('integration.report')).warnings[pane] ?? null, {
    ...OFTEN,
    timeout: 30_000,
  });

test('F10: Claude Code without its hooks is repaired as it runs', QUICK, async ({ install, codemux }) => {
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
  expect(await doctor()).toMatchObject({ code: 1, hooked: true, trusted: false });

  await codemux.expectText(pane, codex.screens.trust);
  await codex.ready(pane);
  await warningIn(codemux, pane).toBeNull();
  expect(await doctor()).toMatchObject({ code: 0, trusted: true });
});

for (const [Agent, event] of [
  [OpenCode, 'chat.message'],
  [Pi, 'before_agent_start'],
]) {
  test(`${Agent.label}, with the plugin in both scopes, tells each event once`, async ({ install, codemux }) => {
    const agent = await install(Agent);
    await codemux.cli('hooks', 'install', agent.kind, '--path', codemux.project);
    await codemux.serve();
    const pane = await agent.start();
    await agent.turn(pane);
    console.log(await codemux.cli('explain', pane));
    expect((await codemux.evidence(pane)).filter(({ what }) => what.includes(event))).toHaveLength(1);
  });
}
