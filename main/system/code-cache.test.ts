import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { bundle, sandbox } from '../agents/hooks/sandbox.fixture';

test('keeps bytecode only where it may, and never runs that of another source or a damaged file', async () => {
  const { home, env } = sandbox();
  const [program, source, cache] = ['run.cjs', 'source.cjs', 'cache'].map((name) => path.join(home, name));
  await bundle(
    `import { runBundle } from '../../system/code-cache';
     process.stdout.write(runBundle(process.argv[2], process.argv[3], require));`,
    program,
  );
  const run = () => execFileSync(process.execPath, [program, source, cache], { env, encoding: 'utf8' });
  const saved = () => path.join(cache, readdirSync(cache)[0]);

  writeFileSync(source, "module.exports = 'old'");
  expect(run()).toBe('old');
  expect(existsSync(cache)).toBe(false);

  mkdirSync(cache);
  run();
  const { ino, size } = statSync(saved());
  expect(run()).toBe('old');
  expect(statSync(saved()).ino).toBe(ino);

  writeFileSync(source, "module.exports = 'new'");
  expect(run()).toBe('new');
  truncateSync(saved(), size - 20);
  expect(run()).toBe('new');
  expect(statSync(saved()).size).toBeGreaterThan(size - 20);

  writeFileSync(source, '\nmodule.exports = new Error().stack');
  expect(run()).toContain('source.cjs:2:');
});
