import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import {
  ancestorsFromPs,
  ancestorsOf,
  descendantsOf,
  endProcesses,
  fromPs,
  isAlive,
  processInfo,
  refOf,
} from './processes';

test('ps, which is all that macOS has, agrees with the platform about a process', () => {
  const { pid, parent, group, foregroundGroup, stopped } = processInfo(process.pid);
  expect(fromPs(['-p', String(pid)])).toMatchObject([{ pid, parent, group, foregroundGroup, stopped }]);
});

test('a pid that has gone to another process is not taken for the first', async () => {
  const stale = { pid: process.pid, started: 'long ago' };
  expect([isAlive(refOf(process.pid)), isAlive(stale)]).toEqual([true, false]);
  expect(await endProcesses([stale])).toEqual([]);
});

test('a tree that ignores the polite signal still ends', async () => {
  const child = spawn('sh', ['-c', 'trap "" TERM; sleep 60 & echo ready; wait']);
  await once(child.stdout, 'data');
  const tree = [refOf(child.pid), ...descendantsOf(child.pid)];
  expect(tree).toHaveLength(2);
  expect(await endProcesses(tree)).toEqual([]);
  expect(tree.filter(isAlive)).toEqual([]);
});

test.skipIf(process.platform === 'win32')('ps gives the same ancestors as the platform itself', async () => {
  const [own, byPs] = await Promise.all([ancestorsOf(process.pid), ancestorsFromPs(process.pid)]);
  expect(own[0].pid).toBe(process.ppid);
  expect(byPs.map(({ pid }) => pid)).toEqual(own.map(({ pid }) => pid));
  expect(byPs[0].argv[0]).toBe(own[0].argv[0].split(' ')[0]);
});
