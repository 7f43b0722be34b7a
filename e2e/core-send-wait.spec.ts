// The exit codes of `send --wait`, on which `&& git push` relies.
import { test } from './chat.fixture';
import { expect } from './harness';
import { puppet, shellTask } from './harness/puppet';

const exit = (code, words) => ({ code, stderr: expect.stringContaining(words) });

test('in a chat, only a finished turn exits 0', async ({ codemux, chat }) => {
  const send = (text) => codemux.run(['send', chat.pane, text, '--wait']);
  expect(await send('say It builds.')).toMatchObject({ code: 0, stdout: expect.stringContaining('It builds.') });
  expect(await send('fail Overloaded.')).toMatchObject(exit(1, 'Overloaded.'));
  expect(await send('stop cancelled')).toMatchObject(exit(1, 'was interrupted'));
  expect(await send('die')).toMatchObject(exit(1, 'failed'));
  expect(await send('permission npm publish')).toMatchObject(exit(4, 'Run: npm publish'));
});

test('in a terminal, only a finished turn exits 0, with its last words under Monitoring', async ({ codemux }) => {
  await codemux.serve();
  const agent = await puppet(codemux);
  await agent.hook('SessionStart');
  let sends = 0;
  const sendAnd = async (endTurn) => {
    const sent = codemux.run(['send', agent.pane, 'go', '--wait']);
    sends++;
    await expect.poll(async () => (await agent.typed()).split('\r').length - 1, { intervals: [50] }).toBe(sends);
    await agent.prompt();
    await endTurn();
    return sent;
  };

  const monitoring = await sendAnd(async () => {
    // A request that a rule answers does not need the user.
    await agent.ask('npm run dev');
    await agent.hook('Stop', { last_assistant_message: 'It serves.', background_tasks: [shellTask('npm run dev')] });
  });
  expect(monitoring).toMatchObject({ code: 0, stdout: expect.stringMatching(/monitoring.*It serves\.$/m) });
  expect(await sendAnd(() => agent.hook('Interrupt'))).toMatchObject(exit(1, 'was interrupted'));
  const question = { tool_name: 'AskUserQuestion', tool_input: { questions: [{ question: 'Which port?' }] } };
  expect(await sendAnd(() => agent.hook('PreToolUse', question))).toMatchObject(exit(4, 'Which port?'));
  await agent.hook('Stop');
  expect(await sendAnd(() => process.kill(agent.pid, 'SIGKILL'))).toMatchObject(exit(1, 'exited in the middle'));
});
