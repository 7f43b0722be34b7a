// The delay from an agent's hook to its status dot, and the CPU time of a status change.
import { setTimeout as sleep } from 'node:timers/promises';
import { ROOT } from '../e2e/harness';
import { puppet } from '../e2e/harness/puppet';
import { addPanes, enter, launchPlain, processesOf, test, waitForApp } from './apps';
import { compare, cpuMeter, inSeries, percentile, waitUntilIdle } from './measure';
import { frameMs, now, watchFor } from './paint';

/** A bash script that redraws the screen in colour ten times a second, as an agent does, and starts no process. */
const REDRAW = `exec 3<> <(:)
for ((frame = 0; ; frame++)); do
  printf -v screen '\\e[3%dmline of frame %-60s\\e[0m\\e[K\\n' ${Array.from({ length: 22 }, (_, row) => `${row % 8} $frame`).join(' ')}
  printf '\\e[H%s' "$screen"
  read -rt 0.1 -u 3
done
`;

/** Alternates between Working and Done. */
const change = (agent, index) => (index % 2 ? agent.hook('Stop') : agent.prompt(`Prompt ${index}`));

test('hook to dot', async ({ codemux, page }) => {
  const panes = await addPanes(codemux, 50);
  const script = codemux.write('redraw.sh', REDRAW);
  const agent = await puppet(codemux, panes.at(-1));
  for (const pane of panes.slice(0, 20)) await enter(codemux, pane, `bash ${script}`);
  for (const pane of panes.slice(0, 20)) await codemux.expectText(pane, 'line of frame');
  const card = `[data-testid="card"][data-workspace-id="${agent.pane.split(':')[0]}"]`;

  const toPaint = async (index) => {
    const painted = await watchFor(
      page,
      `${card} [data-testid="status-dot"][data-status="${index % 2 ? 'review' : 'working'}"]`,
    );
    await sleep(150 + (index % 17));
    const sentAt = now();
    await change(agent, index);
    return (await painted()).paintedAt - sentAt;
  };
  await compare(
    { work: 'Hook sent to dot painted, p95; 50 panes, 20 redrawing', against: 'a frame', scale: ' frames', target: 3 },
    async () => percentile(await inSeries(40, toPaint), 0.95),
    () => frameMs(page),
  );
});

/** Starts an app with this many panes, all listed on the bus. Returns a function that measures the CPU time of one change. */
async function costAmong(home, count) {
  launchPlain(ROOT, home);
  await waitForApp(home);
  const panes = await addPanes(home, count);
  for (const target of panes.slice(0, -1)) await home.call('monitor.start', { target });
  const agent = await puppet(home, panes.at(-1));
  const pids = await processesOf(home);
  const CHANGES = 30;
  return async () => {
    await waitUntilIdle(pids);
    const used = cpuMeter(pids);
    // The changes are far enough apart that the app does not batch them.
    await inSeries(CHANGES, (index) => change(agent, index).then(() => sleep(300)));
    return used() / CHANGES;
  };
}

test('the cost of a status change', async ({ codemux, other }) => {
  await compare(
    { work: 'CPU time of one status change at 500 panes', against: 'at 50', target: 1.5 },
    await costAmong(codemux, 500),
    await costAmong(other, 50),
  );
});
