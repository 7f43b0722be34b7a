// A window on another machine's Codemux, through a real sshd, beside a Codemux that runs here.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { _electron } from '@playwright/test';
import { CONNECT_ARGUMENT } from '../main/features/machines/launch';
import { test as base } from './desktop-alerts.fixture';
import { CLI, ROOT } from './harness';
import { farMachine } from './harness/sshd';
import {
  card,
  enter,
  expect,
  expectAccessible,
  expectKeyboardIn,
  expectPrompt,
  reporter,
  screenOf,
} from './inbox.fixture';
import { installScriptedChat } from './stand-ins';
import { ChatOnScreen } from './window-chat.fixture';

const test = base.extend({ far: farMachine });
const WITH_BACK_OFF = { timeout: 40_000 };

test.skip(process.platform !== 'linux' || !!spawnSync('dunst', ['-v']).error, 'It needs dunst, on Linux.');

test('it works, shows unknown whenever the link is down, and comes back @full', async ({
  codemux,
  far,
  window,
  daemon,
}) => {
  test.setTimeout(180_000);
  far.write('.codemux/settings.json', '{"drawing": "dom"}');
  installScriptedChat(far);
  await Promise.all([far.serve(), codemux.serve()]);
  const destination = { host: 'devbox', sshConfig: far.sshConfig, timeoutSeconds: 5 };
  const args = [ROOT, CONNECT_ARGUMENT + JSON.stringify(destination)];
  const electron = await _electron.launch({ args, env: codemux.env, colorScheme: 'dark' });
  try {
    const page = await electron.firstWindow();
    window.watch(page);
    await expect(page).toHaveTitle('devbox – Codemux');
    await expect(page.getByRole('region', { name: 'Machine' })).toContainText('devbox');
    await expect(page.getByRole('combobox').first()).toBeVisible();
    await expect(page.getByRole('button', { name: 'Browse…' })).toHaveCount(0);

    const agent = await reporter(far, { name: 'Deploy' });
    const { pane_id: shell } = await far.call('workspace.create', { path: far.project, activate: true });
    await expectPrompt(page, shell);
    await enter(page, 'echo "Привет from $HOME"');
    await expect(screenOf(page, shell)).toContainText(`Привет from ${far.home}`);
    expect(await codemux.call('pane.list')).toEqual([]);

    await agent.become('permission', 'Run it?');
    await expect.poll(daemon.received).toEqual([['Needs you · Deploy · devbox', 'claude in project · Run it?']]);
    await expect(page).toHaveTitle('(1) Needs you – devbox – Codemux');

    async function expectUnknown(why) {
      await expect(page.getByRole('alert')).toContainText(why, WITH_BACK_OFF);
      await expect(page).toHaveTitle('Disconnected – devbox – Codemux');
      await expect(page.getByTestId('lost-agent')).toContainText(['Deploy']);
      const dots = await page.getByTestId('status-dot').evaluateAll((all) => all.map((dot) => dot.dataset.status));
      expect(dots).toEqual(['unknown']);
      await expect(page.getByRole('button')).toHaveCount(0);
    }
    const expectBack = (status) => expect(card(page, agent.id)).toHaveAttribute('data-status', status, WITH_BACK_OFF);

    await test.step('a cut link', async () => {
      far.cut();
      await expectUnknown('could not log in to devbox');
      await expect.poll(daemon.showing).toBe(0);
      await expectAccessible(page);
      await agent.become('working');
      far.reachable = true;
      await expectBack('working');
    });

    await test.step('a link that goes silent, behind which nothing counts as seen', async () => {
      await card(page, agent.id).click();
      await expectKeyboardIn(page, agent.pane);
      expect(far.relays()).toHaveLength(1);
      far.silence();
      await expectUnknown('devbox');
      await expect.poll(() => far.relays()).toEqual([]);
      await agent.become('review');
      far.reachable = true;
      await expectBack('idle');
      await card(page, shell).click();
    });

    await test.step('a question is answered from here', async () => {
      const asking = far.call('question.ask', { kind: 'choice', text: 'Go?', choices: [{ id: 'go', label: 'Go on' }] });
      await page.getByRole('button', { name: 'Go on' }).click();
      expect(await asking).toMatchObject({ answer: { choices: ['go'] } });
    });

    await test.step('a restart of the far app', async () => {
      await far.kill();
      await expectUnknown('Codemux is not running on devbox');
      await far.serve();
      await expectBack('idle');
      await expectPrompt(page, shell);
      await enter(page, 'echo $((6 * 7))');
      await expect(screenOf(page, shell)).toContainText('42');
    });

    await test.step("a chat's prompt that the link has lost is sent once", async () => {
      const { pane_id } = await far.call('workspace.create', { path: far.project, chat: 'scripted', activate: true });
      const chat = new ChatOnScreen(page, pane_id);
      await chat.field.fill('One');
      far.silence();
      await chat.field.press('Enter');
      await expect(page).toHaveTitle(/^Disconnected/, WITH_BACK_OFF);
      far.reachable = true;
      await expect(chat.items('assistant')).toContainText(['You said: One'], WITH_BACK_OFF);
      await expect(chat.items('user')).toHaveCount(1);
      await expect(chat.field).toHaveValue('');
    });
  } finally {
    await electron.close();
  }
  await expect.poll(() => far.clients()).toEqual([]);
  expect(await far.json('health')).toMatchObject({ pid: far.pid });
});

test('the command tells why there is no window, and ends with its window and its ssh @full', async ({
  codemux,
  far,
}) => {
  const args = ['connect', '-F', far.sshConfig, 'devbox'];
  expect(await codemux.run(args)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^codemux: devbox cannot run/),
  });

  await far.serve();
  const command = spawn(process.execPath, [CLI, ...args], { env: codemux.env });
  codemux.cleanUps.push(() => command.kill());
  expect(String(await once(command.stderr, 'data'))).toBe('Connected to devbox.\n');
  expect(await codemux.run(args)).toMatchObject({ code: 0, stderr: 'A window on devbox is open already.\n' });
  command.kill('SIGINT');
  expect(await once(command, 'exit')).toEqual([0, null]);
  await expect.poll(() => far.clients()).toEqual([]);
});
