// Real agents under tmux and under their own daemons, where the variables of a pane prove nothing.
import { appendFileSync, existsSync } from 'node:fs';
import path from 'node:path';
import { expect, isRunning } from './harness';
import { Claude, Codex, test } from './harness/agents';
import { OFTEN, STARTS_WITHIN_MS } from './harness/agents/agent';
import { tmuxOf } from './harness/multiplexers';

const STARTING = { ...OFTEN, timeout: STARTS_WITHIN_MS };

for (const Agent of [Claude, Codex]) {
  for (const layout of ['sessions', 'windows']) {
    test(`${Agent.label} in two tmux ${layout}: Allow runs only the command that it shows`, async ({
      codemux,
      install,
    }) => {
      const tmux = tmuxOf(codemux);
      const agent = await install(Agent);
      const [shop, docs] = [codemux.project, codemux.folder('code/docs')];
      if (Agent === Claude) agent.trust(docs);
      else
        appendFileSync(
          path.join(codemux.home, '.codex/config.toml'),
          `[projects."${docs}"]\ntrust_level = "trusted"\n`,
        );
      await agent.turnAnsweringOn();
      await codemux.serve();

      async function startAndAsk(pane, command) {
        await codemux.shell(pane, agent.command);
        // tmux passes on no program-status reports, which Claude's own `ready` waits for.
        if (Agent === Claude) await codemux.expectText(pane, agent.screens.prompt, STARTING);
        else await agent.ready(pane);
        await agent.send(pane, agent.guarded(command));
        await agent.question(command);
      }
      const first = await tmux.session('a', shop);
      await startAndAsk(first, 'touch in-shop');
      const second = layout === 'sessions' ? await tmux.session('b', docs) : first;
      if (layout === 'windows') await tmux.window(first, 'a', docs);
      await startAndAsk(second, 'touch in-docs');

      const [inShop, inDocs] = [await agent.question('in-shop'), await agent.question('in-docs')];
      expect(inShop).toMatchObject({ pane_id: layout === 'sessions' ? first : null, cwd: shop });
      expect(inDocs).toMatchObject({ pane_id: second, cwd: docs });
      await agent.expectShown(second, 'permission', 'in-docs');
      const made = () => [`${shop}/in-shop`, `${docs}/in-docs`].map(existsSync);

      await codemux.cli('answer', inShop.id, 'allow');
      await codemux.until(inShop.pane_id ?? inShop.key, 'review');
      expect([...made(), await codemux.status(second)]).toEqual([true, false, 'permission']);
      await codemux.cli('answer', inDocs.id, 'allow');
      await codemux.until(second, 'review');
      expect(made()).toEqual([true, true]);
    });
  }
}

test("Claude Code: a session under the daemon is still its pane's, and outlasts the pane that started the daemon", async ({
  codemux,
  install,
}) => {
  const agent = await install(Claude);
  await codemux.serve();
  async function startUnderDaemon() {
    const pane = await agent.start();
    await agent.turn(pane);
    await agent.press(pane, 'Left');
    await codemux.expectText(pane, 'moved to the background', STARTING);
    await expect(async () => {
      await agent.press(pane, 'Enter');
      await codemux.expectText(pane, 'manual mode on', { timeout: 5000 });
    }).toPass();
    return pane;
  }
  const [first, second] = [await startUnderDaemon(), await startUnderDaemon()];
  const firstStory = await agent.follow(first);
  await agent.send(second, agent.guarded('bash job.sh'));
  await agent.expectShown(second, 'permission', 'bash job.sh');
  await agent.approve(second);
  const job = await agent.jobPid();
  expect(await firstStory()).toEqual({ statuses: [], alerts: [] });

  const { pid: shell } = await codemux.pane(first);
  await codemux.call('pane.close', { target: first });
  await expect.poll(() => isRunning(shell), OFTEN).toBe(false);
  expect(isRunning(job)).toBe(true);
  agent.releaseJob();
  await codemux.until(second, 'review');

  const { key } = await agent.turn(second, 'Under the daemon.');
  await agent.reboot();
  expect((await codemux.pane(second)).resume.command).toContain(key);
  await agent.resume(second);
  await codemux.expectText(second, 'Under the daemon.');
});

test('Codex: quit --terminals ends the daemon of a pane that was closed', async ({ codemux, install }) => {
  const codex = await install(Codex);
  codex.useDaemon();
  await codemux.serve();
  const pane = await codex.start();
  await codex.turn(pane);
  await codemux.call('pane.close', { target: pane });
  expect(codex.daemons()).not.toEqual([]);
  await codemux.cli('quit', '--terminals');
  await expect.poll(() => codex.daemons(), OFTEN).toEqual([]);
});
