import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import {
  ancestorsOf,
  descendantsOf,
  endProcesses,
  isAlive,
  pidExists,
  refOf,
  refreshProcesses,
  signalGroup,
  signalProcess,
} from '.';

test('a pid that has gone to another process is not taken for the first', async () => {
  await refreshProcesses();
  const stale = { pid: process.pid, started: '1' };
  expect([isAlive(refOf(process.pid)), isAlive(stale)]).toEqual([true, false]);
  expect(await endProcesses([stale])).toEqual([]);
});

test('a tree that ignores the polite signal still ends', async () => {
  const child = spawn('sh', ['-c', 'trap "" TERM; sleep 60 & echo ready; wait']);
  await once(child.stdout, 'data');
  await refreshProcesses();
  const tree = [refOf(child.pid), ...descendantsOf(child.pid)];
  expect(tree).toHaveLength(2);
  expect(await endProcesses(tree)).toEqual([]);
  expect(tree.filter(isAlive)).toEqual([]);
});

test('the nearest ancestor is the parent', async () => {
  expect((await ancestorsOf(process.pid))[0].pid).toBe(process.ppid);
});

test('no signal goes to a pid below 1, nor to the group that stands for every process', async () => {
  const kill = vi.spyOn(process, 'kill').mockReturnValue(true);
  onTestFinished(() => kill.mockRestore());
  for (const pid of [0, -1, -process.pid, Number.NaN, 0.5]) {
    expect([pidExists(pid), signalProcess(pid, 'SIGTERM'), signalGroup(pid, 'SIGTERM')]).toEqual([false, false, false]);
    expect(await endProcesses([{ pid, started: '' }])).toEqual([]);
    expect(descendantsOf(pid)).toEqual([]);
  }
  expect(signalGroup(1, 'SIGTERM')).toBe(false);
  expect(kill).not.toHaveBeenCalled();
});
