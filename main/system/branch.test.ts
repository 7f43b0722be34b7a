import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { branchIn } from './branch';
import { tempFolder } from './temp.fixture';

test('the branch is that of the checkout around the folder', () => {
  const root = tempFolder();
  const at = (name) => path.join(root, name);
  const git = (...args) =>
    execFileSync('git', ['-C', at('main'), '-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], {
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  mkdirSync(at('main/src'), { recursive: true });
  git('init', '-b', 'trunk');
  git('commit', '--allow-empty', '-m', 'First');
  git('worktree', 'add', '-b', 'fix/résumé', at('main/nested'));
  git('worktree', 'add', '--detach', at('detached'));

  expect(['main/src', 'main/nested', 'detached', '.', 'gone'].map((name) => branchIn(at(name)))).toEqual([
    'trunk',
    'fix/résumé',
    git('rev-parse', '--short=7', 'HEAD'),
    undefined,
    undefined,
  ]);
});
