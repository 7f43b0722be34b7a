// At the end of some prompts, an agent would take Enter for a new line, or for the choice of a suggested file.
import { expect } from './harness';
import { AGENTS, test } from './harness/agents';

test.describe.configure({ mode: 'parallel' });

for (const Agent of AGENTS) {
  test(`${Agent.label} gets a prompt that ends in a mention or a backslash`, async ({ install, codemux }) => {
    const agent = await install(Agent);
    codemux.write(agent.inProject('notes.txt'), 'Some notes');
    await codemux.serve();
    const target = await agent.start();
    for (const text of ['Look at @notes.txt', 'Ask @note', 'Read $code', 'Close #1', 'Look in C:\\notes\\']) {
      expect(await codemux.call('pane.send', { target, text, wait: true }), text).toMatchObject({
        outcome: 'finished',
      });
    }
    const received = JSON.stringify(agent.model.requests);
    expect(received.includes(JSON.stringify('Look in C:\\notes\\').slice(1, -1))).toBe(true);
  });
}
