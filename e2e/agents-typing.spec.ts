// `send` types only at an empty prompt, whether or not the agent can be heard.
import { existsSync } from 'node:fs';
import { expect } from './harness';
import { AGENTS, Claude, Codex, OpenCode, Pi, test } from './harness/agents';
import { OFTEN } from './harness/agents/agent';
import { restartWithoutEvidence } from './harness/outages';

test.describe.configure({ mode: 'parallel' });

async function restart(codemux) {
  await codemux.cli('quit');
  await codemux.serve();
}

for (const Agent of AGENTS) {
  test(`${Agent.label}: send works at once and after a restart, and never at a draft or a forgotten dialog`, async ({
    install,
    codemux,
  }) => {
    const agent = await install(Agent);
    await codemux.serve();
    await codemux.workspace();
    const { pane_id: pane } = await codemux.json('pane', 'new', '--workspace', 'w1', '--', ...agent.command.split(' '));
    // Codex first asks whether to trust the hooks.
    if (Agent === Codex) await agent.ready(pane);
    await agent.turn(pane);
    await restart(codemux);
    await agent.turn(pane);

    await agent.press(pane, ...'half');
    await codemux.expectText(pane, 'half');
    await expect(agent.send(pane, 'more')).rejects.toThrow('holds a draft ("half")');
    await agent.press(pane, 'C-u');
    // Pi asks for no approvals.
    if (Agent === Pi) return void (await agent.turn(pane));

    await agent.send(pane, agent.guarded('touch unapproved'));
    await codemux.expectText(pane, agent.screens.dialog);
    await restartWithoutEvidence(codemux, pane);
    await codemux.cli('seen', '--all');
    await expect(agent.send(pane, 'do not run that')).rejects.toThrow(
      /^(\S+ is waiting for an answer|a dialog|a menu)/,
    );
    expect(await codemux.text(pane)).toMatch(agent.screens.dialog);
    expect(existsSync(agent.inProject('unapproved'))).toBe(false);
  });
}

test('OpenCode without its plugin says that it is not heard, and takes a prompt only at its box', async ({
  install,
  codemux,
}) => {
  const agent = await install(OpenCode);
  await codemux.cli('hooks', 'uninstall', 'opencode');
  await codemux.serve();
  const pane = await agent.start();
  await agent.expectShown(pane, 'unknown', 'codemux hooks install opencode');

  await agent.send(pane, agent.guarded('touch unapproved'));
  await codemux.expectText(pane, agent.screens.dialog);
  await codemux.cli('seen', '--all');
  expect(await agent.entry(pane)).toMatchObject({ status: 'unknown', unheard: true });
  const text = 'do not run that';
  await expect(agent.send(pane, text)).rejects.toThrow(/^a dialog.*hooks install opencode/);
  await expect(codemux.call('agent.prompt', { target: pane, text })).rejects.toThrow('a dialog');
  await expect(codemux.shell(pane, text)).rejects.toThrow('leave out --shell');
  const keys = { target: pane, keys: ['Enter'], by_agent: true };
  await expect(codemux.call('pane.keys', keys)).rejects.toThrow('may be waiting for the user');
  expect(await codemux.text(pane)).toMatch(agent.screens.dialog);
  expect(existsSync(agent.inProject('unapproved'))).toBe(false);
});

test('Claude Code: a turn beside an idle teammate is Done, with one alert', async ({ install, codemux }) => {
  const agent = await install(Claude);
  await codemux.serve();
  const command = `CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS=1 ${agent.command} --teammate-mode in-process`;
  const pane = await agent.start({ command });
  const teammate = { description: 'Helper', name: 'bob', subagent_type: 'general-purpose', prompt: 'hi' };
  await agent.send(pane, `mock:tools ${JSON.stringify([['Agent', teammate]])}`);
  await codemux.expectText(pane, /bob .*idle/);
  await codemux.until(pane, 'review');

  const story = await agent.follow(pane);
  expect(await agent.turn(pane, 'Next.')).toMatchObject({ detail: 'Next.' });
  await expect.poll(story, OFTEN).toEqual({ statuses: ['working', 'review'], alerts: ['finished'] });
});
