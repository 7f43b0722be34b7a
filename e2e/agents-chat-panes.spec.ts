// What the core of a chat owes to real agents. Their drivers have specs of their own.
import { expect } from './harness';
import { Claude, Codex, OpenCode, OpenCode2, QUICK, test } from './harness/agents';

for (const Agent of [Claude, Codex, OpenCode, OpenCode2]) {
  test(`${Agent.label}'s hooks report no chat twice`, Agent === Claude ? QUICK : {}, async ({ codemux, install }) => {
    const agent = await install(Agent);
    await codemux.cli('hooks', 'install', agent.kind, '--everywhere', '--ask');
    await codemux.serve();
    const chat = await agent.chat();
    await chat.turn(agent.guarded('touch x && codemux monitor start --reason CI'));
    await chat.answer('allow');
    expect(await chat.until('monitoring')).toMatchObject({ detail: 'CI' });
    expect(await codemux.alerts(chat.pane)).toEqual(['needs_you', 'finished']);
    expect(await codemux.call('inbox.list')).toMatchObject([{ pane_id: chat.pane, state: 'answered' }]);
    expect((await codemux.call('status.list')).sessions).toMatchObject([{ pane_id: chat.pane }]);
  });
}

test("monitor works from inside Codex's sandbox", async ({ codemux, install }) => {
  const codex = await install(Codex);
  await codemux.serve();
  const chat = await codex.chat();
  await chat.turn('mock:bash codemux monitor start --reason CI');
  expect(await chat.until('monitoring')).toMatchObject({ detail: 'CI' });
  await chat.expectText('codemux-monitor start');
  expect(await chat.turn('mock:bash codemux monitor stop')).toMatchObject({ status: 'review' });
});
