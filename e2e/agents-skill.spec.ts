import { expect } from '@playwright/test';
import { AGENTS, Claude, test } from './harness/agents';

for (const Agent of AGENTS) {
  test(`${Agent.label} offers the skill to its model`, async ({ codemux, install }) => {
    const agent = await install(Agent);
    await codemux.cli('skill', 'install', agent.kind);
    await codemux.serve();
    await agent.turn(await agent.start());
    expect(JSON.stringify(agent.model.requests)).toMatch(
      /Reach the user and other agents|codemux\/SKILL\.md|Available skills: codemux/,
    );
  });
}

test('Claude Code asks the user through codemux ask, and gets the answer', async ({ codemux, install }) => {
  const claude = await install(Claude);
  await codemux.serve();
  const pane = await claude.start();
  await claude.runApproved(pane, 'codemux ask "Which port?"');
  await expect.poll(() => codemux.call('question.list')).toMatchObject([{ pane_id: pane, agent: 'claude' }]);
  await claude.expectShown(pane, 'permission', 'Which port?');
  await codemux.cli('answer', (await codemux.call('question.list'))[0].id, 'port-8123');
  await codemux.until(pane, 'review');
  expect(JSON.stringify(claude.model.requests)).toContain('port-8123');
});
