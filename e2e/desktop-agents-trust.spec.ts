// Trusting a folder from a chat with the real Claude Code, in the real window.
import { existsSync } from 'node:fs';
import { expect } from './harness';
import { Claude, test } from './harness/agents';
import { answerWith } from './harness/answering';
import { ChatOnScreen } from './window-chat.fixture';

test("a chat's notice leads to the folder's settings, and Trust loads them", async ({ install, codemux, window }) => {
  const agent = await install(Claude);
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'touch hook-ran' }] }] };
  agent.writeJson(agent.inProject('.claude/settings.json'), { hooks });
  agent.trusted = {};
  agent.trust(codemux.folder('elsewhere'));
  const page = await window.open();
  const chat = new ChatOnScreen(page, (await agent.chat({ activate: true })).pane);
  await chat.button('Trust…').click();
  const reader = page.getByRole('dialog');
  await expect(reader).toContainText(/touch hook-ran.*run without asking/s);
  await answerWith(reader.getByRole('button', { name: 'Trust', exact: true }));
  await expect(chat.button('Trust…')).toBeHidden();
  expect(existsSync(agent.inProject('hook-ran'))).toBe(false);
  await chat.send('mock:plain Hello.');
  await expect(chat.items('assistant')).toHaveText('Hello.');
  expect(existsSync(agent.inProject('hook-ran'))).toBe(true);
});
