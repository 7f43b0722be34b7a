// Retry in a terminal. e2e/agents-usage-limits.spec.ts has the real agents.
import { expect, test } from './harness';
import { puppet } from './harness/puppet';

test('Retry of a turn that had no prompt does not repeat the prompt of the failed turn before it @full', async ({
  codemux,
}) => {
  await codemux.serve();
  const agent = await puppet(codemux);
  await agent.prompt('Deploy to production');
  await agent.hook('StopFailure', { error: 'server_error' });
  // A command such as /compact, or a background task's result, begins a turn without a hook.
  await agent.report('working');
  await codemux.until(agent.pane, 'working');
  await agent.hook('StopFailure', { error: 'invalid_request' });

  const retried = codemux.call('pane.retry', { target: agent.pane });
  await expect.poll(agent.typed).toContain('\r');
  await agent.prompt();
  await retried;
  expect(await agent.typed()).toContain('The last turn failed.');
});
