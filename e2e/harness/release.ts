// Builds a released Codemux from the repository's history, for the upgrade test.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { test } from '@playwright/test';
import { ROOT } from './instance';

/** The commit of each release, by its version. */
export const RELEASES = { '0.1.0': '97388d2' };

/** Every bundle that `codemux serve` needs, apart from its pages. */
const PARTS = ['cli', 'program', 'headless', 'bus', 'drivers', 'keeper'];

/** Builds the commit into the folder, with today's dependencies, and returns its `codemux` command. */
export function buildRelease(commit, folder) {
  const isInHistory = spawnSync('git', ['cat-file', '-e', `${commit}^{commit}`], { cwd: ROOT }).status === 0;
  test.skip(!isInHistory, `This checkout lacks commit ${commit}. Run: git fetch --unshallow`);
  mkdirSync(folder);
  const sources = ['package.json', 'scripts', 'cli', 'main', 'protocol', 'hooks'];
  const input = execFileSync('git', ['archive', commit, ...sources], { cwd: ROOT, maxBuffer: 2 ** 28 });
  execFileSync('tar', ['-x'], { cwd: folder, input });
  symlinkSync(path.join(ROOT, 'node_modules'), path.join(folder, 'node_modules'));
  execFileSync(process.execPath, ['scripts/build.mjs', ...PARTS], { cwd: folder });
  return [process.execPath, path.join(folder, 'dist/cli.cjs')];
}
