// Each real agent as a chat, in the real window.
import { existsSync } from 'node:fs';
import { argvOf, descendantsOf } from '../main/system/processes';
import { expect as base, isRunning } from './harness';
import { Claude, Codex, Gemini, IN_FULL_RUN, OpenCode, test } from './harness/agents';
import { answerWith } from './harness/answering';
import { installStandIns } from './stand-ins';
import { ChatOnScreen } from './window-chat.fixture';

const expect = base.configure({ timeout: 60_000 });
test.describe.configure({ timeout: 300_000 });

const expectStatus = (chat, status) => expect(chat.pane).toHaveAttribute('data-status', status);

/** A turn that ends under the user's eyes may be seen at once. */
async function expectTurnOver(chat) {
  await expect(chat.button('Interrupt')).toBeHidden();
  await expectStatus(chat, /^(idle|review)$/);
}

async function turn(chat, answer) {
  await chat.send(`mock:plain ${answer}`);
  await expect(chat.items('assistant').last()).toHaveText(answer);
  await expectTurnOver(chat);
}

async function approval({ agent, chat }) {
  await chat.send(agent.guarded('touch allowed.txt'));
  await expect(chat.request).toContainText('touch allowed.txt');
  await expectStatus(chat, 'permission');
  expect(existsSync(agent.inProject('allowed.txt'))).toBe(false);
  await chat.answer('allow');
  await expect(chat.items('tool').last().getByRole('img', { name: 'Done' })).toBeVisible();
  await expect(chat.items('request').last()).toContainText('Allowed');
  await expectTurnOver(chat);
  expect(existsSync(agent.inProject('allowed.txt'))).toBe(true);
}

async function refusal({ agent, chat }) {
  await chat.send(agent.guarded('touch refused.txt'));
  await expect(chat.request).toContainText('touch refused.txt');
  await chat.answer('deny');
  await expect(chat.items('tool').last()).toContainText(/touch refused.txt.*Refused/);
  await expectTurnOver(chat);
  expect(existsSync(agent.inProject('refused.txt'))).toBe(false);
}

async function interruption({ agent, chat }) {
  await chat.send('mock:slow 120');
  await expect(chat.items('assistant').last()).toContainText('word word');
  await expectStatus(chat, 'working');
  await chat.field.press('Escape');
  await expect(chat.items('notice').last()).toContainText(/interrupted/i);
  await expectStatus(chat, 'idle');
  await expect.poll(() => agent.model.slowReplies).toBe(0);
}

async function subagent({ agent, chat }) {
  await chat.send('mock:bgagent mock:slow 120');
  const bar = chat.pane.getByTestId('activity-bar');
  await expect(bar).toContainText('1 subagent running');
  await expect(chat.items('assistant').last()).toHaveText('Done.');
  await expectStatus(chat, 'working');
  await chat.button('Show all').click();
  await expect(bar.getByRole('listitem')).toHaveCount(1);
  await chat.button('Interrupt').click();
  await expect(bar).toBeHidden();
  await expect.poll(() => agent.model.slowReplies).toBe(0);
  await expectTurnOver(chat);
}

async function failure({ chat }) {
  await chat.send('mock:error 400');
  await expect(chat.items('error').last()).toContainText('Mock error 400');
  await expect(chat.button('Retry')).toBeVisible();
  await expect(chat.button('Interrupt')).toBeHidden();
}

async function backgroundCommand({ agent, chat, codemux }) {
  await chat.send('mock:bg bash job.sh');
  // Codex's sandbox needs no approval, and gives the job another pid than it sees.
  if (agent instanceof Claude) await chat.answer('allow');
  await agent.jobPid();
  const { pid } = descendantsOf(codemux.pid).find(({ pid }) => argvOf(pid).join(' ') === 'bash job.sh');
  await expectStatus(chat, 'monitoring');
  await expect(chat.items('tool').last()).toContainText('In the background');
  await expect(chat.button('Interrupt')).toBeHidden();
  await expect(chat.pane.getByTestId('activity-bar')).toBeHidden();

  await chat.pane.getByTestId('monitoring-bar').getByRole('button', { name: 'Stop' }).click();
  await expect.poll(() => isRunning(pid)).toBe(false);
  await expect(chat.pane.getByTestId('monitoring-bar')).toBeHidden();
  await expect(chat.items('tool').last()).toContainText('Stopped');
  await expectTurnOver(chat);
}

async function restart({ agent, chat: before, codemux, window }) {
  await before.field.fill('A draft');
  await expect.poll(async () => (await codemux.call('chat.attach', { pane_id: before.id })).draft.text).toBe('A draft');
  await codemux.cli('quit', '--terminals');
  const chat = new ChatOnScreen(await window.open(), before.id);
  await expect(chat.field).toHaveValue('A draft');
  await expect(chat.items('error').last()).toContainText('Mock error 400');

  agent.model.requests.length = 0;
  await turn(chat, 'Back again.');
  // Only the provider's own session can have told the model of this.
  expect(JSON.stringify(agent.model.requests)).toContain('The first answer.');
}

const OWN_STEPS = { claude: [backgroundCommand, subagent], codex: [backgroundCommand] };

for (const Agent of [Claude, Codex, OpenCode, Gemini]) {
  test(
    `${Agent.label} holds a whole chat`,
    Agent === Claude ? IN_FULL_RUN : {},
    async ({ codemux, install, window }) => {
      const agent = await install(Agent);
      const page = await window.open();
      const { pane } = await agent.chat({ activate: true });
      const scene = { agent, codemux, window, chat: new ChatOnScreen(page, pane) };

      await test.step('a turn', () => turn(scene.chat, 'The first answer.'));

      for (const step of [approval, refusal, interruption, ...(OWN_STEPS[agent.kind] ?? []), failure, restart]) {
        await test.step(step.name, () => step(scene));
      }
    },
  );
}

test("Cursor's stand-in gets the answers to its plan and its questions", async ({ codemux, window }) => {
  installStandIns(codemux);
  const page = await window.open();
  const { pane_id } = await codemux.call('workspace.create', { path: codemux.project, chat: 'cursor', activate: true });
  const chat = new ChatOnScreen(page, pane_id);
  await chat.send('plan');
  await expect(chat.request.getByRole('listitem')).toHaveText(['Read', 'Write']);
  await chat.answer('allow');
  await expect(chat.button('Tasks 0/2')).toBeVisible();
  await expectTurnOver(chat);

  await chat.send('ask');
  await answerWith(chat.request.getByRole('button', { name: 'Red' }));
  await chat.request.getByRole('checkbox', { name: 'M' }).check();
  await answerWith(chat.request.getByRole('button', { name: 'Send' }));
  await expect(chat.items('assistant').last()).toContainText(/\["red"\].*\["m"\]/);
});
