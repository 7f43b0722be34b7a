// With its hooks installed, each agent behaves as ever when Codemux is closed, and when its files are deleted.
import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { homePaths } from '../main/system/home';
import { connectTerminals } from '../main/terminals/terminals';
import { expect, ROOT } from './harness';
import { AGENTS, test } from './harness/agents';
import { ENTER_AFTER_MS, OFTEN, STARTS_WITHIN_MS } from './harness/agents/agent';

const COMPLAINT =
  /(hook|plugin|extension).*(fail|error|block)|(fail|error).*(hook|plugin|extension)|notify\.sh|codemux/i;

/** Quits the app, and gives a keyboard and a screen for each terminal that it leaves running. */
async function quitAndTakeOver(codemux) {
  const panes = await codemux.call('pane.list');
  await codemux.cli('quit');
  const keeperScript = path.join(ROOT, 'dist/keeper.cjs');
  const terminals = await connectTerminals({
    paths: homePaths(codemux.codemuxHome),
    keeperScript,
    scrollback: 1000,
    onEvent() {},
  });
  codemux.cleanUps.unshift(() => terminals.disconnect({ end: true }));
  return panes.map(({ terminal_id: id }) => ({
    text: async () => (await terminals.read(id, 1000)).text,
    press: (keys) => terminals.press(id, keys),
    async type(text) {
      await terminals.paste(id, text);
      await sleep(ENTER_AFTER_MS);
      await terminals.press(id, ['Enter']);
    },
  }));
}

async function expectOrdinaryTurn(agent, { text, press, type }, file) {
  const answers = async () => (await text()).split('Done.').length;
  await expect.poll(text, { ...OFTEN, timeout: STARTS_WITHIN_MS }).toMatch(agent.screens.prompt);
  const before = await answers();
  await type(agent.guarded(`touch ${file}`));
  await expect.poll(text, OFTEN).toMatch(agent.screens.dialog);
  await expect(async () => {
    await press(agent.keys.approve);
    await expect.poll(() => existsSync(agent.inProject(file)), { ...OFTEN, timeout: 1500 }).toBe(true);
  }).toPass({ timeout: 15_000 });
  await expect.poll(answers, OFTEN).toBeGreaterThan(before);
  expect(await text()).not.toMatch(COMPLAINT);
}

test.describe.configure({ mode: 'parallel' });

for (const Agent of AGENTS) {
  test(`${Agent.label} works as ever with Codemux closed, and with its files deleted`, async ({ install, codemux }) => {
    const agent = await install(Agent);
    await codemux.serve();
    const pane = await agent.start();
    // Only a hook knows the session, so they do run.
    expect((await agent.turn(pane)).key).not.toBe(pane);
    await codemux.workspace();
    const [running, shell] = await quitAndTakeOver(codemux);

    await expectOrdinaryTurn(agent, running, 'closed');
    rmSync(codemux.codemuxHome, { recursive: true });
    await expectOrdinaryTurn(agent, running, 'deleted');
    await shell.type(agent.command);
    await expectOrdinaryTurn(agent, shell, 'restarted');
    expect(await running.text()).not.toMatch(COMPLAINT);
    expect(JSON.stringify(agent.model.requests)).not.toMatch(/notify\.sh/);
  });
}
