import { spawnSync } from 'node:child_process';
import { rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { MAX_SHOWN_IMAGE_BYTES } from '../../../protocol/changes-files';
import { createRepositories, write } from '../../git/repositories.fixture';
import { Repository } from '../../git/repository';
import { Snapshots } from '../../git/snapshots';
import { readImages } from './images';

const side = (text) => ({ bytes: text.length, data: Buffer.from(text).toString('base64') });

function project() {
  const { root: home, git, run, commit, repository } = createRepositories();
  const root = repository('shop');
  const read = async (base, name, end, previous = null) =>
    readImages(await Repository.around(git, root), base, { path: name, previous, change: 'modified' }, end);
  const snapshots = new Snapshots(path.join(home, 'state', 'snapshots'), git);
  return {
    home,
    root,
    read,
    snapshots,
    git: (...args) => run(root, ...args),
    commit: (name, text) => commit(root, name, text),
  };
}

test('an image is read from both sides, within the limit and the repository', async () => {
  const { home, root, commit, read } = project();
  const [base, end] = [commit('a b.PNG', '\0old'), commit('moved.png', '\0new')];
  expect(await read(base, 'moved.png', end, 'a b.PNG')).toEqual({ before: side('\0old'), after: side('\0new') });
  write(root, 'a b.PNG', Buffer.alloc(MAX_SHOWN_IMAGE_BYTES + 1));
  expect((await read(base, 'a b.PNG')).after).toEqual({ bytes: MAX_SHOWN_IMAGE_BYTES + 1, problem: 'too_large' });

  symlinkSync(write(home, 'outside.png'), path.join(root, 'link.png'));
  symlinkSync(home, path.join(root, 'folder'));
  for (const name of ['link.png', 'folder/outside.png', '../outside.png'])
    expect(await read(base, name)).toEqual({ before: null, after: null });
  await expect(read(base, 'README.md')).rejects.toThrow('does not have the name of an image');
});

test.skipIf(spawnSync('git-lfs', ['version']).status !== 0)('an image in Git LFS is its local copy', async () => {
  const { root, git, commit, read, snapshots } = project();
  git('lfs', 'install', '--local');
  commit('.gitattributes', '*.png filter=lfs diff=lfs -text\n');
  const base = commit('logo.png', '\0old');
  write(root, 'logo.png', '\0newer');
  expect(await read(base, 'logo.png')).toEqual({ before: side('\0old'), after: side('\0newer') });

  const { tree } = await snapshots.take(root);
  const file = { path: 'logo.png', previous: null, change: 'modified' };
  const inSnapshot = async () => (await readImages(await snapshots.repository(root), base, file, tree)).after;
  expect(await inSnapshot()).toEqual(side('\0newer'));
  write(root, 'logo.png', '\0later');
  expect(await inSnapshot()).toEqual({ bytes: 6, problem: 'not_fetched' });

  rmSync(path.join(root, '.git/lfs/objects'), { recursive: true });
  expect((await read(base, 'logo.png')).before).toEqual({ bytes: 4, problem: 'not_fetched' });
});
