// Context fill and tokens, from an agent's transcript to the window and the bus.
import { appendFileSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { puppet } from './harness/puppet';
import { card, expect, paneIn, test } from './window.fixture';

const reply = (id, input_tokens) => {
  const usage = { input_tokens, cache_read_input_tokens: 40_000, output_tokens: 500 };
  return `${JSON.stringify({ type: 'assistant', message: { id, usage } })}\n`;
};

test('usage shows in the header, the hover card, the overview and state.json, and outlasts a crash', async ({
  codemux,
  window,
  page,
  pane,
}) => {
  const transcript_path = codemux.write('transcript.jsonl', reply('a', 1000) + reply('a', 1000));
  const agent = await puppet(codemux, pane);
  await agent.finish({ transcript_path });
  // Without the size of the window there is no percentage.
  await expect(paneIn(page, pane).getByTestId('usage')).toHaveText('41.5k context41.5k tokens');

  await card(page, pane).hover();
  await expect(page.locator('dl[data-testid="usage"]')).toContainText('41k in (40k cached), 500 out');

  await codemux.kill();
  appendFileSync(transcript_path, reply('a', 1000) + reply('b', 3000));
  const reopened = await window.open();
  await reopened.getByRole('button', { name: /overview/i }).click();
  await expect(reopened.getByRole('option').getByTestId('usage')).toHaveText('43.5k context85k tokens');
  const onBus = () => JSON.parse(readFileSync(path.join(codemux.codemuxHome, 'state.json'), 'utf8')).sessions[0].usage;
  await expect
    .poll(onBus)
    .toEqual({ context_tokens: 43_500, input_tokens: 84_000, cached_tokens: 80_000, output_tokens: 1000 });
});
