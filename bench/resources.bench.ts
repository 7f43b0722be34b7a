// Start-up, memory, and CPU at rest.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, isRunning, ROOT } from '../e2e/harness';
import { browserProcesses, serveSite } from '../e2e/harness/browser';
import { puppet } from '../e2e/harness/puppet';
import { readIfPresent } from '../main/system/files';
import { argvOf, descendantsOf } from '../main/system/processes';
import {
  addPanes,
  BARE,
  electronPidsOf,
  enter,
  giveBaselineSize,
  launchPlain,
  launchWithPlaywright,
  OFTEN,
  processesOf,
  test,
  tmuxIn,
  waitForApp,
} from './apps';
import { compare, cpuMsOver, inSeries, pssMb, waitUntilIdle } from './measure';
import { logLines, outputTimer } from './output';
import { now, watchFor } from './paint';

/** Memory is read this long after the last activity, in both Codemux and the baseline. */
const QUIET_MS = 15_000;
const SAMPLE_MS = 6000;

async function quit(codemux) {
  const pids = await processesOf(codemux);
  await codemux.cli('quit', '--terminals');
  await expect.poll(() => pids.filter(isRunning), OFTEN).toEqual([]);
}

/** Times a start until its prompt is painted. Each round has its own prompt, so restored scrollback does not count. */
async function startMs(app, home, round) {
  home.write('.bashrc', `PS1='start${round} $ '\n`);
  const launchedAt = now();
  const { electron, page } = await launchWithPlaywright(app, home);
  await page.waitForLoadState('domcontentloaded');
  const { paintedAt } = await (await watchFor(page, '.xterm-rows', `start${round} $`))();
  await page.keyboard.type('usable');
  await expect(page.locator('.xterm-rows')).toContainText(`start${round} $ usable`);
  return { electron, ms: paintedAt - launchedAt };
}

test('start', async ({ codemux, other }) => {
  await codemux.serve();
  await addPanes(codemux, 50);
  await quit(codemux);
  await compare(
    { work: 'Start to a usable prompt; 50 saved workspaces, no keeper', against: 'the bare window', target: 1.5 },
    async (round) => {
      const { ms } = await startMs(ROOT, codemux, round);
      await waitUntilIdle(await processesOf(codemux));
      await quit(codemux);
      return ms;
    },
    async (round) => {
      const { electron, ms } = await startMs(BARE, other, round);
      await electron.close();
      return ms;
    },
  );
});

test('browser: memory once it is closed', async ({ codemux }) => {
  const site = await serveSite(codemux, { '/': '<h1>Hello</h1>' });
  const measure = (act) => async () => {
    launchPlain(ROOT, codemux);
    await waitForApp(codemux);
    if ((await codemux.call('pane.list')).length === 0) await addPanes(codemux, 1);
    await act({ workspace_id: 'w1' });
    await sleep(QUIET_MS);
    expect(browserProcesses(codemux)).toEqual([]);
    const memory = pssMb(await processesOf(codemux));
    await quit(codemux);
    return memory;
  };
  await compare(
    { work: 'Memory (PSS) after a browser was shown and closed', against: 'never opened', unit: 'MB', target: 1.05 },
    measure(async (workspace) => {
      const { pane_id } = await codemux.call('browser_view.show', workspace);
      await codemux.call('browser_view.open', { ...workspace, url: site.url });
      await codemux.call('pane.close', { target: pane_id });
      // It is refused until the window has stopped showing the page.
      await expect(() => codemux.call('browser.close', workspace)).toPass();
    }),
    measure(() => {}),
  );
});

test('memory with 16 panes', async ({ codemux, other }) => {
  await compare(
    { work: 'Memory (PSS), 16 quiet panes', against: 'the bare window', unit: 'MB', target: 1.6 },
    async (round) => {
      launchPlain(ROOT, codemux);
      await waitForApp(codemux);
      if (round === 0) await addPanes(codemux, 16);
      for (const { pane_id } of await codemux.call('pane.list')) await codemux.expectText(pane_id, '$');
      await sleep(QUIET_MS);
      const memory = pssMb(await processesOf(codemux));
      await quit(codemux);
      return memory;
    },
    async () => {
      const { pid, end } = launchPlain(BARE, other);
      await sleep(QUIET_MS);
      expect(descendantsOf(pid).map((child) => argvOf(child.pid)[0])).toContain('/bin/bash');
      const memory = pssMb(electronPidsOf(pid));
      await end();
      return memory;
    },
  );
});

test('memory for a further pane', async ({ codemux, other }) => {
  const FURTHER = 20;
  const perPane = (pids, timeOutput, open) => async () => {
    const before = pssMb(pids);
    await inSeries(FURTHER, async () => timeOutput(await open()));
    await sleep(QUIET_MS);
    return (pssMb(pids) - before) / FURTHER;
  };
  launchPlain(ROOT, codemux);
  await waitForApp(codemux);
  await addPanes(codemux, 1);
  await sleep(QUIET_MS);
  const tmux = tmuxIn(other);
  const [timeOurs, timeBaseline] = [codemux, other].map((home) => outputTimer(home, logLines(10_000)));
  await compare(
    { work: 'Memory for each further quiet, hidden pane with 10,000 lines', against: 'tmux', unit: 'MB', target: 1.5 },
    perPane(await processesOf(codemux), timeOurs, async () => {
      const [pane_id] = await addPanes(codemux, 1);
      await giveBaselineSize(codemux, pane_id);
      return (line) => enter(codemux, pane_id, line);
    }),
    perPane([tmux.pid], timeBaseline, tmux.open),
  );
});

test('CPU at rest', async ({ codemux }) => {
  launchPlain(ROOT, codemux, ['-r', path.join(ROOT, 'bench/hide.cjs')]);
  await waitForApp(codemux);
  const panes = await addPanes(codemux, 50);
  const pids = await processesOf(codemux);
  const sample = async (work, target) => {
    await waitUntilIdle(pids);
    const row = { work, against: 'one core', scale: '%', target };
    await compare(
      row,
      () => cpuMsOver(pids, SAMPLE_MS),
      () => SAMPLE_MS,
    );
  };
  await sleep(QUIET_MS);
  await sample('CPU, 50 quiet panes', 0.5);
  const agent = await puppet(codemux, panes.at(-1));
  await agent.prompt();
  await codemux.call('pane.activate', { target: agent.pane });
  await codemux.until(agent.pane, 'working');
  await sample('The same with one Working, and the window visible', 3);

  process.kill(codemux.pid, 'SIGUSR2');
  const readReport = () => readIfPresent(path.join(codemux.project, 'hidden.json'));
  await expect.poll(readReport).toBeTruthy();
  expect(JSON.parse(readReport())).toEqual({ visibility: 'hidden', changes: 0, animations: 0 });
  await sample('The same with the window hidden', 0.5);
});
