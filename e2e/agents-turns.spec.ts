// The turns of real agents, in a terminal and in a chat.
import { expect } from './harness';
import { AGENTS, Claude, Codex, Gemini, OpenCode, test } from './harness/agents';

const turnsOf = (codemux) => codemux.call('turns.list', { workspace_id: 'w1' });
const addedBy = async (codemux, turn) => (await codemux.cli('diff', 'w1', '--turn', String(turn))).match(/^\+\w+$/gm);

async function prepare(codemux, agent) {
  codemux.write('code/project/edit.sh', 'echo "$1" >>README.md\n');
  codemux.repository('code/project');
  await codemux.serve();
  const prompts = ['first', 'second'].map((word) => agent.guarded(`bash edit.sh ${word}`));
  const editAsUser = () => codemux.write('code/project/README.md', 'mine\n');
  return { prompts, editAsUser };
}

async function expectTurns(codemux, agent, prompts) {
  const exact = { agent: agent.kind, late: false, shared_with: [], problem: null };
  expect(await turnsOf(codemux)).toMatchObject([
    ...prompts.map((prompt) => ({ ...exact, prompt, outcome: 'finished', files: 1, added: 1, removed: 0 })),
    { ...exact, prompt: 'mock:slow 120', outcome: 'interrupted', files: 0 },
  ]);
  expect([await addedBy(codemux, 1), await addedBy(codemux, 2)]).toEqual([['+first'], ['+second']]);
}

for (const Agent of AGENTS) {
  test(`${Agent.label}'s turns in a terminal each have their prompt and their diff`, async ({ codemux, install }) => {
    const agent = await install(Agent);
    const { prompts, editAsUser } = await prepare(codemux, agent);
    const pane = await agent.start();
    for (const prompt of prompts) {
      await agent.send(pane, prompt);
      await agent.approve(pane);
      await codemux.until(pane, 'review');
      editAsUser();
    }
    await agent.beginLongTurn(pane);
    await agent.interrupt(pane);
    await codemux.until(pane, 'idle');
    await expectTurns(codemux, agent, prompts);
  });
}

for (const Agent of [Claude, Codex, Gemini, OpenCode]) {
  test(`${Agent.label}'s turns in a chat each have their prompt and their diff`, async ({ codemux, install }) => {
    const agent = await install(Agent);
    const { prompts, editAsUser } = await prepare(codemux, agent);
    const chat = await agent.chat();
    for (const prompt of prompts) {
      await chat.turn(prompt);
      await chat.answer('allow');
      await chat.until('review');
      editAsUser();
    }
    await chat.submit('mock:slow 120');
    await expect.poll(() => agent.model.slowReplies).toBe(1);
    await chat.call('interrupt');
    await chat.until('idle');
    await expectTurns(codemux, agent, prompts);
  });
}
