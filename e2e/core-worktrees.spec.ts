// Making worktrees and clearing them, from the command line.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, isRunning, test } from './harness';

test('a kill of the app in the middle of a checkout leaves nothing, unless somebody has worked there', async ({
  codemux,
}) => {
  const shop = codemux.repository('code/shop');
  const pidFile = path.join(shop, '../filter.pid');
  codemux.write('code/shop/.gitattributes', 'slow filter=slow\n');
  codemux.write('code/shop/slow', 'text\n');
  codemux.git(shop, 'add', '.');
  codemux.git(shop, 'commit', '-m', 'Slow');
  codemux.git(shop, 'config', 'filter.slow.smudge', `echo $$ >> ${pidFile}; exec sleep 600`);
  const filters = () => (existsSync(pidFile) ? readFileSync(pidFile, 'utf8').trim().split('\n').map(Number) : []);
  const folderOf = (branch) => path.join(codemux.codemuxHome, 'worktrees/shop', branch);

  for (const [index, branch] of ['untouched', 'edited'].entries()) {
    await codemux.serve();
    const making = codemux.run(['workspace', 'new', shop, '--worktree', branch]);
    await expect.poll(filters).toHaveLength(index + 1);
    await codemux.kill();
    expect((await making).code).toBe(1);
  }
  codemux.write(path.join(folderOf('edited'), 'README.md'), 'My words\n');
  await codemux.serve();
  expect(await codemux.call('worktree.list')).toMatchObject([{ branch: 'edited' }]);
  expect([existsSync(folderOf('untouched')), codemux.git(shop, 'branch', '--list', 'untouched')]).toEqual([false, '']);
  expect(readFileSync(path.join(folderOf('edited'), 'README.md'), 'utf8')).toBe('My words\n');
  expect(filters().filter(isRunning)).toEqual([]);
});

test('codemux worktree clear takes a merged worktree only once nothing runs in it', async ({ codemux }) => {
  await codemux.serve();
  const shop = codemux.repository('code/shop');
  const pane = await codemux.workspace(shop, { worktree: 'fix' });
  await codemux.workspace(shop, { worktree: 'fresh' });
  const folder = path.join(codemux.codemuxHome, 'worktrees/shop/fix');
  codemux.git(folder, 'commit', '--allow-empty', '-m', 'Work');
  codemux.git(shop, 'merge', 'fix');
  await codemux.shell(pane, "sh -c 'echo run$0; exec sleep 600' ning");
  await codemux.expectText(pane, 'running');

  expect(await codemux.cli('worktree', 'clear')).toContain('No worktree is finished');
  expect(await codemux.run(['worktree', 'clear', 'fix'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('was not cleared: running: sleep 600'),
  });
  await codemux.cli('keys', pane, 'C-c');
  await expect
    .poll(() => codemux.json('worktree', 'list'))
    .toMatchObject([
      { branch: 'fresh', state: 'empty', finished: false },
      { branch: 'fix', state: 'merged', finished: true, bytes: expect.any(Number) },
    ]);
  expect(await codemux.cli('worktree', 'clear')).toContain('codemux workspace reopen w1');
  expect(existsSync(folder)).toBe(false);
  await codemux.cli('workspace', 'reopen', 'w1');
  expect(codemux.git(folder, 'branch', '--show-current').trim()).toBe('fix');
});
