// Real agents, answered and driven from a phone-sized Chromium.
import { existsSync, readFileSync } from 'node:fs';
import { NOT_PAIRED } from '../protocol/device';
import { expect } from './harness';
import { test as base, Claude, Pi } from './harness/agents';
import { answerWith } from './harness/answering';
import { Chat } from './harness/chat';
import { dial, freePort, pairPhone, withPhone } from './harness/remote';

const test = withPhone(base);

test('a phone allows and denies, and once it is revoked can do nothing', async ({ codemux, install, phone }) => {
  const claude = await install(Claude);
  await claude.turnAnsweringOn();
  await codemux.serve();
  const pane = await claude.start({ command: `echo BEFORE; ${claude.command}` });
  const port = await freePort();
  await pairPhone(phone, (await codemux.json('remote', 'pair', '--port', String(port))).url);
  const card = phone.getByTestId('waiting');

  for (const answer of ['Allow', 'Deny']) {
    await claude.send(pane, claude.guarded(`touch ${answer}.txt`));
    await expect(card).toContainText(`touch ${answer}.txt`);
    await answerWith(card.getByRole('button', { name: answer, exact: true }));
    await expect(phone.getByTestId('agent')).toContainText(/Done|Idle/);
    expect(existsSync(claude.inProject(`${answer}.txt`))).toBe(answer === 'Allow');
  }

  await phone.getByTestId('agent').tap();
  await phone.getByRole('button', { name: 'Show the last lines' }).tap();
  const lines = phone.getByRole('region', { name: 'Last lines' });
  await expect(lines).toContainText('touch Deny.txt');
  await expect(lines).not.toContainText('BEFORE');
  await phone.getByRole('button', { name: 'All agents' }).tap();

  await claude.send(pane, claude.guarded('touch late.txt'));
  await expect(card.getByRole('button', { name: 'Allow', exact: true })).toBeVisible();
  const [{ key }] = JSON.parse(readFileSync(`${codemux.codemuxHome}/remote.json`, 'utf8')).devices;
  await codemux.cli('remote', 'revoke', '--all');
  await expect(phone.getByRole('heading', { name: 'This device was revoked' })).toBeVisible();
  await expect(phone.locator('body')).not.toContainText('late.txt');

  const [question] = await codemux.call('question.list');
  const revoked = await dial(port, key);
  revoked.call('question.answer', { question_id: question.id, choices: ['allow'] }).catch(() => {});
  expect(await revoked.closed).toBe(NOT_PAIRED);
  expect(await codemux.call('question.list')).toEqual([question]);
  expect(existsSync(claude.inProject('late.txt'))).toBe(false);
});

test("a phone answers the dialogs of Pi's extensions", async ({ codemux, install, phone }) => {
  const pi = await install(Pi);
  const handler = `async (_, { ui }) => ui.notify([await ui.select('Which?', ['Red', 'Blue']), await ui.editor('Why?', 'Because'), await ui.input('More?')].join('|'))`;
  codemux.write(
    '.pi/agent/extensions/ask.js',
    `export default (pi) => pi.registerCommand('ask', { handler: ${handler} });`,
  );
  await codemux.serve();
  const chat = await pi.chat();
  await pairPhone(phone, (await codemux.call('remote.pair', { port: await freePort() })).url);
  const card = phone.getByTestId('waiting');
  await chat.submit('/ask');
  await answerWith(card.getByRole('button', { name: 'Blue' }));
  await expect(card.getByRole('textbox')).toHaveValue('Because');
  await card.getByRole('textbox').fill('Because I like it');
  await answerWith(card.getByRole('button', { name: 'Send' }));
  await expect(card).toContainText('More?');
  await answerWith(card.getByRole('button', { name: 'Cancel' }));
  await chat.expectText(/Blue\|Because I like it\|$/);
});

for (const kind of ['terminal', 'chat']) {
  test(`with full control a phone prompts, reads and interrupts a ${kind}`, async ({ codemux, install, phone }) => {
    const claude = await install(Claude);
    await codemux.serve();
    await (kind === 'chat' ? Chat.open(codemux, 'claude') : claude.start());
    await pairPhone(phone, (await codemux.call('remote.pair', { port: await freePort(), access: 'full' })).url);
    await phone.getByTestId('agent').tap();
    const heading = phone.getByRole('heading');
    const send = async (prompt) => {
      await phone.getByLabel('Prompt').fill(prompt);
      await phone.getByRole('button', { name: 'Send' }).tap();
      await expect(phone.getByLabel('Prompt')).toHaveValue('');
    };

    await send('mock:plain Hello from afar');
    await expect(heading).toContainText('Done');
    await expect(phone.getByRole('region', { name: 'Last reply' })).toHaveText('Hello from afar');
    await phone.getByRole('button', { name: 'Show the last lines' }).tap();
    await expect(phone.getByRole('region', { name: 'Last lines' })).toContainText(/Hello from afar.*Hello from afar/s);
    await phone.getByRole('button', { name: 'Mark as seen' }).tap();
    await expect(heading).toContainText('Idle');

    await send('mock:slow 120');
    await expect.poll(() => claude.model.slowReplies).toBe(1);
    await phone.getByRole('button', { name: 'Interrupt' }).tap();
    await expect(heading).toContainText('Idle');
  });
}
