// What the core reads of a workspace's files, where that depends on panes or on worktrees.
import { expect, test } from './harness';
import { needs } from './harness/needs';

test('under tmux, a path starts at the folder of the pane that tmux shows', async ({ codemux }) => {
  needs('tmux');
  const file = codemux.write('code/project/inner/a.ts', '');
  await codemux.serve();
  const pane_id = await codemux.workspace();
  await codemux.shell(pane_id, `tmux -S ${codemux.root}/tmux new-session -c inner`);
  await expect.poll(() => codemux.call('file.find', { pane_id, paths: ['a.ts'] })).toEqual({ index: 0, path: file });
});

test("a worktree that Codemux made is counted with its repository's own filter", async ({ codemux }) => {
  const folder = codemux.repository('code/shop');
  codemux.git(folder, 'config', 'filter.strip.clean', 'sed /output/d');
  codemux.write(`${folder}/.git/info/attributes`, '* filter=strip\n');
  await codemux.serve();
  await codemux.call('workspace.create', { path: folder, worktree: 'fix' });
  const workspace = async () => (await codemux.call('workspace.list'))[0];
  codemux.write(`${(await workspace()).path}/README.md`, 'one\ntwo\nthree\noutput\n');
  await expect.poll(workspace).toMatchObject({ git: { added: 1, removed: 0, uncompared: 0 } });
});
