import { spawnSync } from 'node:child_process';
import { test } from '@playwright/test';

/** Skips the test on a machine that lacks one of these programs. */
export function needs(...programs) {
  for (const program of programs) test.skip(spawnSync('which', [program]).status !== 0, `${program} is not installed.`);
}
