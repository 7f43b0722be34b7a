// A usage limit and a failed turn in the window. e2e/agents-usage-limits.spec.ts has the real agents.
import { card, expect, paneIn, test } from './harness';
import { puppet } from './harness/puppet';

test('a limit stays on the card after a look, continuing can be chosen and cancelled, and Retry resends', async ({
  codemux,
  page,
}) => {
  const agent = await puppet(codemux);
  const { pane } = agent;
  const reset = new Date(Date.now() + 2 * 86_400_000);
  const resets_at = reset.setHours(16, 10, 0, 0) / 1000;
  const line = `Limit · resets ${reset.toLocaleDateString('en-US', { weekday: 'short' })} 16:10`;
  const refusal = { isApiErrorMessage: true, apiError: 'usage_limit_reached', quotaLimits: { resetsAt: resets_at } };
  const transcript_path = codemux.write('session.jsonl', `${JSON.stringify({ type: 'assistant', ...refusal })}\n`);
  const fail = (last_assistant_message, more) => agent.hook('StopFailure', { last_assistant_message, ...more });

  await agent.prompt('Fix the build');
  await fail('API Error: 529 Overloaded');
  expect((await codemux.run(['pane', 'continue-at-reset', pane])).stderr).toContain('is not at a usage limit');
  await card(page, pane).click();
  await paneIn(page, pane).getByRole('button', { name: 'Retry' }).click();
  await expect.poll(agent.typed).toContain('\x1b[200~Fix the build\x1b[201~\r');

  await agent.prompt('Fix the build');
  await fail("You've hit your weekly limit", { transcript_path });
  await expect(card(page, pane)).toContainText(line);
  expect(await codemux.json('status', pane)).toMatchObject({ status: 'error', limit: { resets_at } });

  await card(page, pane).click();
  await expect(card(page, pane)).toHaveAttribute('data-status', 'idle');
  const bar = paneIn(page, pane).getByTestId('limit-bar');
  await bar.getByRole('button', { name: 'Continue at reset' }).click();
  await expect(card(page, pane)).toContainText(`${line} · will continue`);
  await bar.getByRole('button', { name: 'Cancel' }).click();
  await expect(card(page, pane)).not.toContainText('will continue');

  expect(await codemux.cli('pane', 'continue-at-reset', pane)).toContain(`${line} · will continue`);
  await agent.prompt('Something else');
  await expect(bar).toBeHidden();
});
