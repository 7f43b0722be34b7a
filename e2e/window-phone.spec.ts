// The phone's page in a phone-sized Chromium, and the window's page that pairs it.

import { test as base, expect, paneIn } from './harness';
import { accessibilityFaults } from './harness/accessibility';
import { answerWith } from './harness/answering';
import { puppet } from './harness/puppet';
import { freePort, pairPhone, redeem, withPhone } from './harness/remote';
import { speaker } from './history.fixture';

const test = withPhone(base);

// Two pages and axe, which a busy machine makes slow.
test.slow();

const PERMISSION = {
  kind: 'permission',
  choices: [
    { id: 'allow', label: 'Allow' },
    { id: 'deny', label: 'Deny' },
  ],
};

const expectAccessible = async (page) => expect(await accessibilityFaults(page)).toEqual([]);

test('a phone is paired in the window, answers, and is revoked @browser', async ({ codemux, page, phone }) => {
  const agent = await puppet(codemux);
  await agent.prompt();
  await codemux.call('remote.on', { port: await freePort() });
  await page.keyboard.press('Control+Shift+F3');
  await page.getByLabel('What it may do').selectOption('full');
  await page.getByRole('button', { name: 'Show code' }).click();
  await expect(page.getByRole('img', { name: 'QR code' })).toBeVisible();
  const replaced = await page.getByTestId('pairing-link').textContent();
  await page.getByLabel('What it may do').selectOption('answer');
  await expect(page.getByTestId('pairing-link')).not.toHaveText(replaced);
  const link = await page.getByTestId('pairing-link').textContent();
  expect((await redeem(Number(new URL(link).port), replaced.split('=')[1])).status).toBe(403);

  // Opening the link uses nothing up, and an installed page, which never saw it, takes it pasted.
  await phone.goto(link);
  await expect(phone.getByLabel('Code or link')).toHaveValue(link.split('=')[1]);
  await phone.goto(new URL('/', link).href);
  await phone.getByLabel('Code or link').fill(link);
  await phone.getByLabel('Name of this device').fill('My phone');
  await phone.getByRole('button', { name: 'Pair this device' }).tap();
  await expect(phone.getByTestId('agent')).toContainText('Working');
  await expect(page.getByTestId('device')).toContainText('Answers only · Connected');
  await expect(page.getByTestId('pairing-link')).toBeHidden();

  const body = { format: 'command', text: `${'make clean\n'.repeat(30)}rm -r build` };
  const long = codemux.call('question.ask', { ...PERMISSION, text: 'Run a script', body, target: agent.pane });
  const cards = phone.getByTestId('waiting');
  await expect(cards).toHaveCount(1);
  const paneless = codemux.call('question.ask', { ...PERMISSION, text: 'Ship <b>it</b>?', cwd: '/code/shop' });
  await expect(cards).toHaveText([/Run a script/, /shop.*Ship <b>it<\/b>\?/]);
  await expectAccessible(phone);
  await answerWith(cards.last().getByRole('button', { name: 'Deny' }));
  expect((await paneless).answer.choices).toEqual(['deny']);

  await expect(phone.getByRole('button', { name: 'Allow' })).toBeHidden();
  await phone.getByRole('button', { name: 'Review…' }).tap();
  await answerWith(phone.getByRole('button', { name: 'Allow' }));
  expect((await long).answer.choices).toEqual(['allow']);

  await phone.getByTestId('agent').tap();
  await expect(phone.getByRole('region', { name: 'Last lines' })).toContainText('more than the agent');
  await expect(phone.getByLabel('Prompt')).toBeHidden();

  await page.getByRole('button', { name: 'Revoke My phone' }).click();
  await expect(phone.getByRole('heading', { name: 'This device was revoked' })).toBeVisible();
  await expect(phone.locator('body')).not.toContainText('puppet');
  await phone.getByLabel('Code or link').fill(link);
  await phone.getByRole('button', { name: 'Pair this device' }).tap();
  await expect(phone.getByRole('alert')).toContainText('wrong, used or expired');
});

test('with full control a phone prompts, survives a cut, and opens the window @browser @full', async ({
  codemux,
  phone,
}) => {
  await codemux.serve();
  const agent = await puppet(codemux);
  await agent.finish();
  await phone.clock.install();
  await pairPhone(phone, (await codemux.call('remote.pair', { port: await freePort(), access: 'full' })).url);
  await phone.getByTestId('agent').tap();
  await expect(phone.getByRole('region', { name: 'Last lines' })).toContainText('puppet ready');
  await phone.getByLabel('Prompt').fill('Now the tests');
  await expectAccessible(phone);

  // A frozen app keeps its connections open, as a lost network does.
  process.kill(codemux.pid, 'SIGSTOP');
  try {
    await expect(async () => {
      await phone.clock.fastForward(5000);
      expect(await phone.getByText('Codemux is out of reach').count()).toBe(1);
    }).toPass();
    await expect(phone.getByTestId('status-dot')).toHaveCount(0);
  } finally {
    process.kill(codemux.pid, 'SIGCONT');
  }
  await phone.getByRole('button', { name: 'Send' }).tap();
  await expect.poll(agent.typed).toMatch(/Now the tests.*\r/);
  await expect(phone.getByLabel('Prompt')).toHaveValue('');

  await phone.getByRole('button', { name: 'All agents' }).tap();
  await phone.setViewportSize({ width: 1200, height: 800 });
  await phone.getByRole('link', { name: 'Open the whole window' }).tap();
  await expect(paneIn(phone, agent.pane)).toContainText('puppet ready');
  await codemux.call('remote.revoke', { all: true });
  await expect(phone.getByRole('heading', { name: 'This device was revoked' })).toBeVisible();
});

test('a phone that only answers shows the last reply whole, and the lines during a turn @browser @full', async ({
  codemux,
  phone,
}) => {
  await codemux.serve();
  const agent = await speaker(codemux);
  await agent.turn('Report', `## Findings\n\n${'- A point with `code`\n'.repeat(200)}\nThe end.`);
  await pairPhone(phone, (await codemux.call('remote.pair', { port: await freePort() })).url);
  await phone.getByTestId('agent').tap();
  const reply = phone.getByRole('region', { name: 'Last reply' });
  await expect(reply.getByText('Findings', { exact: true })).toBeInViewport();
  await expect(reply).toContainText('The end.');
  await expectAccessible(phone);

  await agent.hook('UserPromptSubmit');
  await expect(phone.getByRole('region', { name: 'Last lines' })).toBeVisible();
  await phone.getByRole('button', { name: 'Show the last reply' }).tap();
  await expect(reply).toContainText('Findings');
});
