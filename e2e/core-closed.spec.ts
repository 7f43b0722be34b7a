// Closing can be undone.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { fuzz } from '../main/system/fuzz.fixture';
import { test } from './chat.fixture';
import { expect, isRunning } from './harness';
import { puppet } from './harness/puppet';

test('a closed workspace comes back after a restart, with its layout, text, comments and result', async ({
  codemux,
}) => {
  await codemux.serve();
  const agent = await puppet(codemux);
  await agent.finish({ last_assistant_message: 'All green.' });
  await codemux.call('pane.create', { workspace_id: 'w1', split: 'down', name: 'logs' });
  const comment = { id: 'c1', path: 'a.txt', side: 'new', from: 1, to: 1, quote: ['+a'], text: 'Why?' };
  await codemux.call('comments.save', { workspace_id: 'w1', comment });
  const tabs = async () => (await codemux.call('window.attach')).layout.workspaces.find(({ id }) => id === 'w1').tabs;
  const before = await tabs();

  await codemux.cli('workspace', 'close', 'w1');
  expect(isRunning(agent.pid)).toBe(false);
  await codemux.cli('quit', '--terminals');
  await codemux.serve();
  expect(await codemux.workspace()).toBe('w2:p1');
  await codemux.cli('workspace', 'close', 'w2');
  await codemux.cli('closed', 'delete', 'w2');
  expect(await codemux.json('closed', 'list')).toMatchObject([{ id: 'w1', unseen: true }]);

  expect(await codemux.json('workspace', 'reopen')).toMatchObject({ workspace_id: 'w1' });
  expect(await tabs()).toEqual(before);
  await codemux.expectText(agent.pane, 'puppet ready');
  expect(await codemux.json('status', agent.pane)).toMatchObject({ status: 'review', detail: 'All green.' });
  expect(await codemux.call('comments.list', { workspace_id: 'w1' })).toEqual([comment]);
  expect((await codemux.run(['workspace', 'reopen', 'w2'])).stderr).toContain('w2 is not among what is closed');
});

test('a closed chat comes back with its transcript and draft, until it is deleted for good', async ({
  codemux,
  chat,
}) => {
  await chat.turn('say Finished.');
  await chat.call('draft', { text: 'Half a thought' });
  const items = await chat.items();
  const folder = path.join(codemux.codemuxHome, 'chats', (await codemux.pane(chat.pane)).terminal_id);
  await codemux.cli('pane', 'close', chat.pane);
  await codemux.cli('workspace', 'close', 'w1');

  expect((await codemux.cli('pane', 'reopen')).trim()).toBe(chat.pane);
  expect(await chat.call('attach')).toMatchObject({ items, draft: { text: 'Half a thought' } });
  expect(await codemux.status(chat.pane)).toBe('review');
  expect((await chat.turn('say Again.')).detail).toBe('Again.');

  await codemux.cli('pane', 'close', chat.pane);
  await codemux.cli('closed', 'delete', '--all');
  expect([await codemux.json('closed', 'list'), existsSync(folder)]).toEqual([[], false]);
});

/** Each round goes into a tracked, an untracked and an ignored file, and is then noted in a journal elsewhere. */
const WRITER = `n=0
while sleep 0.02; do
  n=$((n + 1))
  echo "$1-$n" >>README.md && echo "$1-$n" >"new-$1-$n" && echo "$1-$n" >"notes/$1-$n" && echo "$1-$n" >>"$2"
done`;

const CLOSINGS = ['keep', 'discard', 'discard', 'as shown'];
const MEANWHILE = ['nothing', 'gc', 'take its place', 'crash'];

test('workspaces that are closed, removed and reopened while files are being written lose no byte @full', async ({
  codemux,
}) => {
  test.setTimeout(300_000);
  const repository = codemux.repository('code/shop');
  codemux.write(path.join(repository, '.git/info/exclude'), 'notes/\nnode_modules/\n');
  const script = codemux.write('writer.sh', WRITER);
  await codemux.serve();
  let serial = 0;

  async function closeAndReopen(id, { closing, meanwhile, delay }) {
    const { path: folder } = (await codemux.call('workspace.list')).find(({ workspace_id }) => workspace_id === id);
    const consent =
      closing === 'as shown'
        ? { shown: (await codemux.call('workspace.risks', { workspace_id: id })).digest }
        : { discard: true };
    const request = { workspace_id: id, remove_worktree: closing !== 'keep', ...consent };
    const closed = codemux.call('workspace.close', request).catch((error) => {
      if (meanwhile !== 'crash') expect(error.message).toMatch(/has changed|has just gained/);
    });
    if (meanwhile === 'crash') {
      await sleep(delay);
      await codemux.kill();
      await codemux.serve();
    }
    await closed;
    if (meanwhile === 'gc') codemux.git(repository, 'gc', '--prune=now');
    if (meanwhile === 'take its place') mkdirSync(folder, { recursive: true });
    if ((await codemux.call('closed.list')).some((item) => item.id === id)) await codemux.call('closed.reopen', { id });
  }

  const shuffled = (items) => fc.shuffledSubarray(items, { minLength: items.length });
  const property = fc.asyncProperty(
    shuffled(CLOSINGS),
    shuffled(MEANWHILE),
    fc.noBias(fc.nat(200)),
    async (closings, events, delay) => {
      const worktree = `run-${++serial}`;
      const { workspace_id: id, pane_id } = await codemux.call('workspace.create', { path: repository, worktree });
      const folderNow = async () =>
        (await codemux.call('workspace.list')).find((each) => each.workspace_id === id).path;
      const cwd = await folderNow();
      for (const name of ['notes/plan.md', 'node_modules/a.js']) codemux.write(path.join(cwd, name), name);
      const journal = codemux.write(`${worktree}.journal`, '');
      const written = () => readFileSync(journal, 'utf8').split('\n').filter(Boolean);
      // As an editor does, this one outlives the workspace's panes, and so writes during every move.
      const outsider = spawn('sh', [script, 'outside', journal], { cwd, env: codemux.env });

      for (const [index, closing] of closings.entries()) {
        const name = `pane${++serial}`;
        await codemux.call('pane.create', { workspace_id: id, command: ['sh', script, name, journal] });
        await expect.poll(written, { intervals: [20] }).toContain(`${name}-1`);
        await closeAndReopen(id, { closing, meanwhile: events[index], delay });
      }
      outsider.kill();
      await once(outsider, 'exit');
      const folder = await folderNow();
      expect((await codemux.pane(pane_id)).cwd).toBe(folder);
      await codemux.call('workspace.close', { workspace_id: id });

      const lines = new Set(readFileSync(path.join(folder, 'README.md'), 'utf8').split('\n'));
      expect(written().filter((word) => !lines.has(word))).toEqual([]);
      for (const word of written())
        for (const name of [`new-${word}`, `notes/${word}`])
          expect(readFileSync(path.join(folder, name), 'utf8')).toBe(`${word}\n`);
      expect(codemux.git(folder, 'branch', '--show-current')).toBe(worktree);
      expect(readdirSync(path.dirname(folder)).filter((name) => name.startsWith('.'))).toEqual([]);
    },
  );
  await fuzz(property, 2);
});
