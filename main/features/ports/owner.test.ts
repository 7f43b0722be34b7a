import { expect, test } from 'vitest';
import { ownerOf } from './owner';

const pane = (workspaceId, facts) => ({
  workspaceId,
  terminalId: workspaceId,
  pid: null,
  agent: null,
  shown: [],
  hasSession: (id) => id === facts.session,
  ...facts,
});
const workspaces = [
  { id: 'w1', path: '/shop' },
  { id: 'w2', path: '/shop/.worktrees/task' },
  { id: 'w3', path: '/blog' },
  { id: 'w4', path: '/blog' },
];
const panes = [
  pane('w1', { pid: 100, agent: 'sparrow', shown: [110] }),
  pane('w2', { pid: 200, agent: 'sparrow', shown: [210], session: 's2' }),
  pane('w3', { pid: 300, isChat: true }),
];
const FROM_W1 = {
  pids: [900],
  host: null,
  cwd: '/',
  sessions: [],
  process: { session: 900 },
  named: { workspaceId: 'w1' },
};
const tmux = { kind: 'multiplexer' };
const daemon = { kind: 'daemon', agent: 'sparrow' };

test.each([
  ["a pane's descendant, whatever its variables and folder", { pids: [900, 200], cwd: '/blog' }, 'w2'],
  ['a detached process', { cwd: '/blog' }, 'w1'],
  ['a job under nohup that has overwritten its variables', { named: null, process: { session: 200 } }, 'w2'],
  ['a process of a closed workspace', { named: { workspaceId: 'w9' } }, undefined],
  ['a process outside Codemux in the same folder', { named: null, cwd: '/shop' }, undefined],
  ['a tmux window on screen, whose server another pane started', { host: tmux, pids: [900, 210] }, 'w2'],
  ['a hidden tmux window in a worktree', { host: tmux, cwd: '/shop/.worktrees/task/web' }, 'w2'],
  ['a hidden tmux window in a folder with a like name', { host: tmux, cwd: '/shopping' }, undefined],
  ['a hidden tmux window in the folder of two workspaces', { host: tmux, cwd: '/blog' }, undefined],
  ["a daemon's command for a session", { host: daemon, sessions: ['s2'], cwd: '/shop' }, 'w2'],
  ["a daemon's command in a workspace's folder", { host: daemon, cwd: '/shop/.worktrees/task' }, 'w2'],
  ["a chat's detached command", { host: daemon, named: { workspaceId: 'w3', terminalId: 'w3' } }, 'w3'],
  ['a terminal of an editor that a pane opened', { host: { kind: 'other terminal' }, cwd: '/notes' }, undefined],
])('%s', (_, lineage, owner) => {
  expect(ownerOf({ ...FROM_W1, ...lineage }, { panes, workspaces }).workspaceId).toBe(owner);
});

test('a port stays on its card when tmux moves on to another window', () => {
  const ownerAfter = (isProven) =>
    ownerOf({ ...FROM_W1, host: tmux, cwd: '/shop' }, { panes, workspaces }, { workspaceId: 'w2', isProven });
  expect(ownerAfter(true)).toEqual({ workspaceId: 'w2', isProven: true });
  expect(ownerAfter(false)).toEqual({ workspaceId: 'w1', isProven: false });
});
