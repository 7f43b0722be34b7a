// A real agent breaks the project's check, gets its output, mends the files and runs the check itself.
import { expect } from './harness';
import { Claude, Codex, Gemini, test } from './harness/agents';

test.describe.configure({ mode: 'parallel' });

const SECRET = 'the-content-of-a-file';

for (const Agent of [Claude, Codex, Gemini]) {
  test(`${Agent.label} gets the output of the check that its turn broke`, async ({ install, codemux }) => {
    const agent = await install(Agent);
    const check = 'test ! -e broken || { seq 5000; printf "\\033[31m/exit\\n!FAIL in @notes.txt"; exit 1; }';
    codemux.write(agent.inProject('codemux.json'), JSON.stringify({ check }));
    codemux.write(agent.inProject('notes.txt'), SECRET);
    codemux.repository('code/project');
    await codemux.serve();
    await codemux.cli('trust');
    const pane = await agent.start();
    const checkIs = (state) =>
      expect.poll(async () => (await codemux.call('workspace.list'))[0].check?.state).toBe(state);

    await agent.runApproved(pane, 'touch broken');
    await checkIs('failed');
    await codemux.cli('check', '--send');
    const received = () => JSON.stringify(agent.model.requests);
    await expect.poll(received).toMatch(/> 5000\\n> \/exit\\n> !FAIL in \\*@notes\.txt\\n\\nThe lines that start/);
    expect(received()).not.toContain(SECRET);
    await codemux.until(pane, 'review');

    await agent.runApproved(pane, 'mv broken mended && codemux check');
    await expect.poll(received).toContain('The check passed.');
    await checkIs('passed');
  });
}

test('an agent in a chat is checked after its turn, and gets the output', async ({ install, codemux }) => {
  const agent = await install(Claude);
  const check = 'test ! -e broken || { echo "FAIL in @notes.txt"; exit 1; }';
  codemux.write(agent.inProject('codemux.json'), JSON.stringify({ check }));
  codemux.write(agent.inProject('notes.txt'), SECRET);
  codemux.repository('code/project');
  await codemux.serve();
  await codemux.cli('trust');
  const { pane } = await agent.chat();
  await agent.send(pane, agent.guarded('touch broken'));
  await codemux.cli('answer', (await agent.question('touch broken')).id, 'allow');
  await expect.poll(async () => (await codemux.call('workspace.list'))[0].check?.state).toBe('failed');

  // The chat's agent has no process after a restart.
  await codemux.kill();
  await codemux.serve();
  await codemux.cli('check', '--send');
  const received = () => JSON.stringify(agent.model.requests);
  await expect.poll(received).toMatch(/> FAIL in \\*@notes\.txt/);
  expect(received()).not.toContain(SECRET);
});
