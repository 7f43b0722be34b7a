// npm run soak: 100 panes get 100,000 hooks, while panes open and close and clients disconnect. Nothing may leak.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from '../e2e/harness';
import { inSeries, times } from './measure';
import { Agent, seededRandom } from './soak/agent';
import { DISCONNECTING_CLIENTS, openWindow, startWatch } from './soak/clients';
import { addProbe, handlesOf, memoryOf } from './soak/resources';

const PANES = 100;
const ROUNDS = Number(process.env.BENCH_ROUNDS) || 20;
/** The numbers for one round. */
const [HOOKS, REPLACED_PANES, DROPS] = [5000, 10, 80];
const HOOKS_AT_ONCE = 10;
/**
 * Allowed growth of the memory that survives a garbage collection.
 * Compiled code and the inbox's 500 items still grow after the warm-up.
 * This is 21 bytes per hook, 1.3 kB per dropped client, or 7 kB per closed pane.
 */
const LIVE_TOLERANCE_MB = 2;
/** The allocators keep freed pages for later, so this shows only a gross leak outside the heap. */
const RESIDENT_TOLERANCE_MB = 64;

const random = seededRandom(1);

async function addAgent(codemux) {
  const { workspace_id } = await codemux.call('workspace.create', { path: codemux.project });
  const [pane] = await codemux.call('pane.list', { workspace_id });
  const agent = new Agent(codemux, pane, random(2 ** 32));
  await agent.step();
  return agent;
}

const close = (codemux, { pane }) => codemux.call('workspace.close', { workspace_id: pane.workspace_id });

async function expectStatuses(codemux, agents, window) {
  const byPane = (statusOf) => Object.fromEntries(agents.map((agent) => [agent.pane.pane_id, statusOf(agent)]));
  const listed = ({ sessions }) => Object.fromEntries(sessions.map(({ pane_id, status }) => [pane_id, status]));
  const expected = byPane((agent) => agent.expected);
  expect(listed(await codemux.call('status.list'))).toEqual(expected);
  await expect.poll(() => byPane(({ pane }) => window.statuses.get(pane.pane_id))).toEqual(expected);
  await expect
    .poll(() => listed(JSON.parse(readFileSync(path.join(codemux.codemuxHome, 'state.json')))))
    .toEqual(expected);
}

async function round(codemux, agents, window) {
  const killWatch = await startWatch(codemux);
  const leaving = times(REPLACED_PANES, () => agents.splice(random(agents.length), 1)[0]);
  const staying = [...agents];
  const sendHooks = async (lane) => {
    const own = staying.filter((_, index) => index % HOOKS_AT_ONCE === lane);
    const laneRandom = seededRandom(random(2 ** 32));
    await inSeries(HOOKS / HOOKS_AT_ONCE, () => own[laneRandom(own.length)].step());
  };
  await Promise.all([
    ...times(HOOKS_AT_ONCE, sendHooks),
    inSeries(DROPS, (index) =>
      DISCONNECTING_CLIENTS[index % DISCONNECTING_CLIENTS.length](
        codemux,
        staying[index % staying.length].pane.pane_id,
      ),
    ),
    inSeries(REPLACED_PANES, async (index) => {
      // The agent's last hook races with the closing of its workspace.
      await Promise.all([leaving[index].step(), close(codemux, leaving[index])]);
      agents.push(await addAgent(codemux));
    }),
  ]);
  killWatch();
  await expectStatuses(codemux, agents, window);
}

/** Adds the agents, runs the rounds, and closes the agents again. */
async function soak(codemux, rounds) {
  const window = await openWindow(codemux);
  const agents = await inSeries(PANES, () => addAgent(codemux));
  await inSeries(rounds, () => round(codemux, agents, window));
  for (const agent of agents) await close(codemux, agent);
  // Closed workspaces are kept on purpose, so they are deleted before leaks are counted.
  await codemux.cli('closed', 'delete', '--all');
  await expectStatuses(codemux, [], window);
  await expect.poll(async () => (await window.client.call('window.attach', {})).questions).toEqual([]);
  window.drop();
}

test('soak', async ({ codemux }) => {
  addProbe(codemux);
  await codemux.serve();
  // One pane stays throughout, or the keeper would exit and hide its leaks.
  await codemux.workspace();
  const pids = { app: codemux.pid, keeper: await codemux.keeperPid() };
  const handles = () => ({
    app: handlesOf(pids.app),
    keeper: handlesOf(pids.keeper),
    files: ['panes', 'bus'].map((name) => readdirSync(path.join(codemux.codemuxHome, name))),
  });
  const memory = async () => ({ app: await memoryOf(codemux, pids.app), keeper: await memoryOf(codemux, pids.keeper) });
  /** Waits until the counts have not changed for two seconds, and then measures. */
  const settled = async () => {
    const samples = [];
    const distinctRecentSamples = () => samples.push(JSON.stringify(handles())) > 4 && new Set(samples.slice(-5)).size;
    await expect.poll(distinctRecentSamples, { intervals: [500] }).toBe(1);
    return { handles: handles(), memory: await memory() };
  };

  // Code that is loaded and compiled at its first use is no leak.
  await soak(codemux, 2);
  const before = await settled();
  await soak(codemux, ROUNDS);
  const after = await settled();

  for (const name of Object.keys(pids)) {
    const [was, is] = [before, after].map(({ handles, memory }) => ({ ...handles[name], ...memory[name] }));
    const changes = Object.keys(was).map((key) => `${key} ${+was[key].toFixed(1)} → ${+is[key].toFixed(1)}`);
    console.log(`    ${name}: ${changes.join(', ')}`);
    expect.soft(is.liveMb - was.liveMb, `the ${name}'s live memory`).toBeLessThan(LIVE_TOLERANCE_MB);
    expect.soft(is.residentMb - was.residentMb, `the ${name}'s resident memory`).toBeLessThan(RESIDENT_TOLERANCE_MB);
  }
  expect(after.handles).toEqual(before.handles);
});
