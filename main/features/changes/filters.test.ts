// Counts and diffs agree with git's own, whatever stands between a file on disk and its content in git.
import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { AcceptedPrograms } from '../../git/accepted-programs';
import { createRepositories, write } from '../../git/repositories.fixture';
import { Repository } from '../../git/repository';
import { readGitState } from '../../git/state';
import { Notices } from '../../system/notices';
import { listChanges } from './list';
import { readPatch } from './patch';

const TEXT = 'one\ntwo\nthree\n';
const ROT13 = 'tr a-z n-za-m';
const hasLfs = spawnSync('git-lfs', ['version']).status === 0;

/** A new checkout of one file, `data`, with these attributes. `configure` runs before its commit. */
function project(attributes, configure, content = TEXT) {
  const { root: home, git, run, repository } = createRepositories();
  const root = repository('shop');
  const inRoot = (...args) => run(root, ...args);
  configure?.(inRoot);
  write(root, '.gitattributes', `data ${attributes}\n`);
  write(root, 'data', content);
  inRoot('add', '--all');
  inRoot('commit', '--message=Data');
  inRoot('rm', '--quiet', 'data');
  inRoot('checkout', 'HEAD', '--', 'data');

  const accepted = new AcceptedPrograms(path.join(home, 'accepted.json'), new Notices());
  const open = () => Repository.around(git, root, accepted);
  const card = async () => (await readGitState(await open())).state;
  async function page(scope = 'uncommitted') {
    const changes = await listChanges(await open(), scope);
    for (const file of changes.files) Object.assign(file, await readPatch(await open(), changes.base, file));
    return changes;
  }
  async function expectToAgreeWithGit() {
    const [added, removed] = inRoot('diff', '--numstat', 'HEAD')
      .split('\t')
      .map((count) => Number(count) || 0);
    const hunks = inRoot('diff', 'HEAD').match(/^@@.*/ms)?.[0];
    expect(await card()).toMatchObject({ added, removed: removed ?? 0, uncompared: 0 });
    expect((await page()).files.map((file) => file.hunks.trim())).toEqual(hunks ? [hunks] : []);
    expect((await card()).clean).toBe(inRoot('status', '--porcelain') === '');
  }
  const accept = async () => {
    const { folders, programs } = await open();
    accepted.add(folders.commonFolder, programs.unaccepted);
  };
  return { home, root, inRoot, card, page, accept, expectToAgreeWithGit, data: path.join(root, 'data') };
}

const rot13 = (scope) => (git) => {
  for (const way of ['clean', 'smudge']) git('config', scope, `filter.rot.${way}`, ROT13);
};

const CASES = {
  'a filter of the user’s own': ['filter=rot', rot13('--global')],
  'a filter that strips lines': [
    'filter=strip',
    (git) => git('config', '--global', 'filter.strip.clean', 'sed /two/d'),
  ],
  'an encrypting filter with textconv': [
    'filter=crypt diff=crypt',
    (git) => {
      git('config', '--global', 'filter.crypt.clean', 'gzip -n');
      git('config', '--global', 'filter.crypt.smudge', 'gzip -d');
      git('config', '--global', 'diff.crypt.textconv', 'cat');
    },
  ],
  'line ends': ['text eol=crlf'],
  ident: ['ident', undefined, `$Id$\n${TEXT}`],
  'an encoding': ['text working-tree-encoding=ISO-8859-1', undefined, Buffer.from('caf\xe9\n', 'latin1')],
  'Git LFS': ['filter=lfs diff=lfs -text', (git) => git('lfs', 'install', '--local')],
};

for (const [name, setUp] of Object.entries(CASES)) {
  test.skipIf(name === 'Git LFS' && !hasLfs)(`with ${name}, counts and diffs are git's own`, async () => {
    const { data, card, expectToAgreeWithGit } = project(...setUp);
    expect(await card()).toMatchObject({ clean: true });
    appendFileSync(data, 'four\n');
    await expectToAgreeWithGit();
    expect(await card()).toMatchObject({ clean: false });
  });
}

test('a filter that only the repository names runs once it is accepted, and nothing is miscounted until then', async () => {
  const { home, root, data, inRoot, card, page, accept, expectToAgreeWithGit } = project(
    'filter=rot',
    rot13('--local'),
  );
  inRoot('switch', '--create', 'fix');
  appendFileSync(data, 'four\n');
  inRoot('commit', '--all', '--message=Four');
  const ran = path.join(home, 'ran');
  const command = `touch ${ran}; ${ROT13}`;
  inRoot('config', 'filter.rot.clean', command);

  expect(await card()).toMatchObject({ clean: true, added: 0, uncompared: 0 });
  expect((await page('branch')).files).toMatchObject([{ added: 1, hunks: expect.stringMatching(/\+sbhe$/) }]);
  appendFileSync(data, 'five\n');
  write(root, 'README.md', 'Changed\n');
  expect(await card()).toMatchObject({ clean: false, added: 1, removed: 1, uncompared: 1 });
  expect(await page()).toMatchObject({
    files: [{ path: 'README.md' }, { path: 'data', kind: 'unfiltered', added: 0, hunks: '' }],
    unaccepted_programs: [`filter.rot.clean=${command}`, `filter.rot.smudge=${ROT13}`],
  });
  expect(existsSync(ran)).toBe(false);

  await accept();
  write(root, 'README.md');
  await expectToAgreeWithGit();
  inRoot('config', 'filter.rot.clean', 'cat');
  expect(await page()).toMatchObject({
    files: [{ kind: 'unfiltered' }],
    unaccepted_programs: ['filter.rot.clean=cat'],
  });
});

test('an edit of the same size, within the second of the checkout, is not taken for untouched', async () => {
  const { root, card } = project('filter=rot', rot13('--local'));
  write(root, 'data', TEXT.toUpperCase());
  expect(await card()).toMatchObject({ clean: false, uncompared: 1 });
});

test('a filter that is not installed leaves its file uncounted, and the others counted', async () => {
  const { root, data, inRoot, card, page } = project('filter=rot', rot13('--global'));
  inRoot('config', '--global', 'filter.rot.clean', 'no-such-program');
  expect(await card()).toMatchObject({ clean: true });
  appendFileSync(data, 'four\n');
  write(root, 'new');
  expect(await card()).toMatchObject({ added: 1, removed: 0, uncompared: 1 });
  expect((await page()).filter_failure).toContain("filter 'rot' failed");
});

test.skipIf(!hasLfs)('Git LFS installs no hooks, and runs no extension that the repository names', async () => {
  const { home, root, data, inRoot, card } = project('filter=lfs', (git) => git('lfs', 'install', '--skip-repo'));
  spawnSync('rm', ['-r', path.join(root, '.git/hooks')]);
  const config = readFileSync(path.join(root, '.git/config'), 'utf8');
  appendFileSync(data, 'four\n');
  expect(await card()).toMatchObject({ added: 2, removed: 2 });
  expect(existsSync(path.join(root, '.git/hooks'))).toBe(false);
  expect(readFileSync(path.join(root, '.git/config'), 'utf8')).toBe(config);

  inRoot('config', 'lfs.extension.spy.clean', `touch ${home}/ran`);
  inRoot('config', 'lfs.extension.spy.priority', '0');
  expect(await card()).toMatchObject({ added: 0, uncompared: 1 });
  expect(existsSync(path.join(home, 'ran'))).toBe(false);
});
