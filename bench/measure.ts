// Compares Codemux with a baseline, and measures the CPU time and memory of processes. Linux only, since it reads /proc.
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { test } from '@playwright/test';

const ROUNDS = Number(process.env.BENCH_ROUNDS) || 5;

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
export const median = (values) => percentile(values, 0.5);
export const times = (count, make = (index) => index) => Array.from({ length: count }, (_, index) => make(index));

export async function inSeries(count, act) {
  const results = [];
  for (let index = 0; index < count; index++) results.push(await act(index));
  return results;
}

/** Adds a row to the table. */
export const record = (row) => test.info().attach('row', { body: JSON.stringify({ unit: 'ms', ...row }) });

/** Measures Codemux and the baseline alternately, so that a change in the machine's speed affects both. */
export async function compare(row, ours, baseline) {
  const rounds = await inSeries(ROUNDS, async (round) => [await ours(round), await baseline(round)]);
  const [mine, theirs] = [0, 1].map((side) => rounds.map((round) => round[side]));
  console.log(`    ${[mine, theirs].map((side) => side.map((value) => value.toPrecision(3)).join(' ')).join(' | ')}`);
  await record({ ...row, ours: median(mine), baseline: median(theirs) });
}

export async function elapsedMs(act) {
  const start = performance.now();
  await act();
  return performance.now() - start;
}

const sum = (values) => values.reduce((total, value) => total + value, 0);

function fromProc(file) {
  try {
    return readFileSync(`/proc/${file}`, 'utf8');
  } catch {
    return '';
  }
}

export const pssMb = (pids) =>
  sum(pids.map((pid) => Number(/^Pss: +(\d+)/m.exec(fromProc(`${pid}/smaps_rollup`))?.[1] ?? 0))) / 1024;

/** Returns a function that reads the CPU time that these processes, and their ended children, have used since this call. */
export function cpuMeter(pids) {
  const threadMs = (pid) => (thread) => Number.parseInt(fromProc(`${pid}/task/${thread}/schedstat`) || '0', 10) / 1e6;
  const reapedMs = (pid) => 10 * sum(fromProc(`${pid}/stat`).split(') ').at(-1).split(' ').slice(13, 15).map(Number));
  const read = () =>
    new Map(
      pids
        .filter((pid) => fromProc(`${pid}/stat`))
        .flatMap((pid) => [
          [`reaped by ${pid}`, reapedMs(pid)],
          ...readdirSync(`/proc/${pid}/task`).map((thread) => [thread, threadMs(pid)(thread)]),
        ]),
    );
  const before = read();
  return () => sum([...read()].map(([key, ms]) => ms - (before.get(key) ?? 0)));
}

export async function cpuMsOver(pids, ms) {
  const used = cpuMeter(pids);
  await sleep(ms);
  return used();
}

/** Waits until the processes have used under 5% of a core for two seconds. */
export async function waitUntilIdle(pids) {
  while ((await cpuMsOver(pids, 2000)) > 100);
}
