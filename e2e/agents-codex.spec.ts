// Codex's shared daemon, its trust in hooks, and its sandbox.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from './harness';
import { Codex, QUICK, test } from './harness/agents';

const NOTHING = { statuses: [], alerts: [] };
/** The reason tells which side of the sandbox it ran on. */
const MONITOR_START = 'codemux monitor start --reason $(touch ~/written && echo outside || echo inside)';

/** The daemon has the first pane's variables, and passes them to the hooks and commands of both. */
async function twoPanes({ install, codemux }) {
  const codex = await install(Codex);
  codex.useDaemon();
  await codemux.serve();
  const panes = [await codex.start(), await codex.start()];
  expect(codex.daemons()).not.toEqual([]);
  return [codex, ...panes];
}

test('two panes on one daemon never light each other @full', QUICK, async ({ install, codemux }) => {
  const [codex, first, second] = await twoPanes({ install, codemux });
  const firstStory = await codex.follow(first);

  await test.step('a turn and a question', async () => {
    await codex.send(second, codex.guarded('touch second'));
    await codex.expectShown(second, 'permission', 'touch second');
    await codex.approve(second);
    expect(await codemux.until(second, 'review')).toMatchObject({ detail: 'Done.' });
    expect(await firstStory()).toEqual(NOTHING);
  });

  await test.step('monitor start, outside the sandbox and inside it', async () => {
    await codex.runApproved(second, MONITOR_START);
    expect(await codemux.until(second, 'monitoring')).toMatchObject({ detail: 'outside' });
    await codemux.call('monitor.stop_all', { target: second });

    await codex.send(second, `mock:bash ${MONITOR_START}`);
    expect(await codemux.until(second, 'monitoring')).toMatchObject({ detail: 'inside' });
    await codemux.call('monitor.stop_all', { target: second });
    expect(await firstStory()).toEqual(NOTHING);
  });

  await test.step("a turn's end, while the other works", async () => {
    await codex.beginLongTurn(first);
    await codex.turn(second);
    expect(await firstStory()).toEqual({ statuses: ['working'], alerts: [] });
  });
});

test('two panes that begin at once each get their own session to resume', async ({ install, codemux }) => {
  const [codex, ...panes] = await twoPanes({ install, codemux });
  const answerIn = (pane) => `This is ${pane}.`;
  const entries = await Promise.all(panes.map((pane) => codex.turn(pane, answerIn(pane))));
  expect(entries.map(({ detail }) => detail)).toEqual(panes.map(answerIn));

  await codex.reboot();
  for (const [index, pane] of panes.entries()) {
    await codex.resume(pane);
    await codemux.expectText(pane, answerIn(pane));
    expect(await codemux.text(pane)).not.toContain(answerIn(panes[1 - index]));
  }
});

test('closing the pane that started the daemon does not harm the other', async ({ install, codemux }) => {
  const [codex, first, second] = await twoPanes({ install, codemux });
  const daemons = codex.daemons();
  await codex.runApproved(second, 'bash job.sh');
  await codex.jobPid();
  await codemux.call('pane.close', { target: first });
  codex.releaseJob();
  expect(await codemux.until(second, 'review')).toMatchObject({ detail: 'Done.' });
  expect(await codex.turn(second, 'Still here.')).toMatchObject({ detail: 'Still here.' });
  expect(codex.daemons()).toEqual(daemons);
});

test('without the daemon, monitor start gets out of the sandbox', async ({ install, codemux }) => {
  const codex = await install(Codex);
  await codemux.serve();
  const pane = await codex.start();
  await codex.send(pane, `mock:bash ${MONITOR_START}`);
  expect(await codemux.until(pane, 'monitoring')).toMatchObject({ detail: 'inside' });
  expect(codex.daemons()).toEqual([]);
});

test('hooks that the user does not trust stay untrusted, and the status is right all the same', async ({
  install,
  codemux,
}) => {
  const codex = await install(Codex);
  await codemux.serve();
  const pane = await codemux.workspace();
  await codemux.shell(pane, codex.command);
  await codemux.until(pane, 'permission', 60);
  await codemux.expectText(pane, codex.screens.trust);
  codex.trustKey = '3';
  await codex.ready(pane);

  const story = await codex.follow(pane);
  await codex.runApproved(pane, 'touch approved');
  await codemux.until(pane, 'review');
  await codex.beginLongTurn(pane);
  await codex.interrupt(pane);
  await codemux.until(pane, 'idle');
  expect((await story()).statuses).toEqual(['working', 'permission', 'working', 'review', 'working', 'idle']);
  expect(readFileSync(path.join(codemux.home, '.codex/config.toml'), 'utf8')).not.toContain('trusted_hash');
});

test('the offer to implement a plan needs you, and send does not answer it', async ({ install, codemux }) => {
  const codex = await install(Codex);
  await codemux.serve();
  const pane = await codex.start();
  await codex.press(pane, 'BTab');
  await codemux.expectText(pane, 'Plan mode');
  await codex.send(pane, 'mock:plan');
  await codemux.until(pane, 'permission');
  await expect(codex.send(pane, 'hello')).rejects.toThrow('waiting for an answer');
  await codex.answer(pane, () => codex.press(pane, 'Enter'), /Implement this plan\?/);
  expect(await codemux.until(pane, 'review')).toMatchObject({ detail: 'Hello from the mock.' });
});

test('Codex: a subagent that fails, and so fires no hook, does not hold the turn', async ({ install, codemux }) => {
  const codex = await install(Codex);
  await codemux.serve();
  const pane = await codex.start();
  await codex.send(pane, 'mock:tools [["spawn_agent",{"message":"mock:error 400"}]]');
  await codemux.until(pane, 'review', 40);
  expect(JSON.stringify(await codemux.evidence(pane))).toContain('SubagentStart');
});
