// What everyday commands, a starting core and the pages must not load, or wait for.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, ROOT, test } from './harness';

/** esbuild heads each file's part of a bundle with its path. */
function librariesIn(bundle) {
  const text = readFileSync(path.join(ROOT, 'dist', `${bundle}.cjs`), 'utf8');
  return [...new Set(text.match(/(?<=^\/\/ node_modules\/)[^/]+/gm))].sort();
}

test('the bundles that somebody waits for hold only the libraries that they need', () => {
  expect(librariesIn('cli')).toEqual(['commander', 'uqr']);
  expect(librariesIn('bus')).toEqual(['jsonc-parser', 'zod']);
  expect(librariesIn('desktop')).toEqual([
    '@humanwhocodes',
    '@noble',
    'cross-spawn',
    'diff',
    'ignore',
    'jsonc-parser',
    'smol-toml',
    'yaml',
    'zod',
  ]);
});

test("zod is in no page, since the window takes only types from the protocol's schemas", () => {
  const scripts = ['renderer', 'phone']
    .map((page) => path.join(ROOT, 'dist', page, 'assets'))
    .flatMap((folder) => readdirSync(folder).map((name) => path.join(folder, name)))
    .filter((file) => file.endsWith('.js'));
  expect(scripts).not.toEqual([]);
  expect(scripts.filter((file) => readFileSync(file, 'utf8').includes('$ZodType'))).toEqual([]);
});

test('`status` loads no other bundle', async ({ codemux }) => {
  await codemux.serve();
  const spy = codemux.write('spy.cjs', "process.on('exit', () => console.error(Object.keys(require.cache).join()))");
  const { code, stderr } = await codemux.run(['status'], { env: { NODE_OPTIONS: `--require ${spy}` } });
  expect(code).toBe(0);
  expect(stderr).toMatch(/cli\.cjs/);
  expect(stderr).not.toMatch(/(bus|headless)\.cjs/);
});

test('a shell does not wait for the hooks to be registered, and a command does', async ({ codemux }) => {
  const slowClaude = '#!/bin/sh\nuntil [ -e ~/go ]; do sleep 0.05; done\necho 2.1.358\n';
  codemux.env.PATH += `:${path.dirname(codemux.write('bin/claude', slowClaude, 0o755))}`;
  await codemux.serve();
  await codemux.expectText(await codemux.workspace(), '$');
  expect(existsSync(path.join(codemux.home, '.claude/settings.json'))).toBe(false);

  const count = 'echo "$(grep -c SessionStart ~/.claude/settings.json) found"';
  const creating = codemux.json('pane', 'new', '--', 'sh', '-c', count);
  await expect.poll(() => codemux.call('pane.list')).toHaveLength(2);
  codemux.write('go', '');
  await codemux.expectText((await creating).pane_id, '1 found');
});
