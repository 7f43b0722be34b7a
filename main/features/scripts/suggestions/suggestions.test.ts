import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { write } from '../../../git/repositories.fixture';
import { tempFolder } from '../../../system/temp.fixture';
import { suggestCommands } from '.';

function suggest(files, folder = tempFolder()) {
  for (const [name, content] of Object.entries(files))
    write(folder, name, typeof content === 'string' ? content : JSON.stringify(content));
  return suggestCommands(folder);
}

test.each([
  ['package-lock.json', 'vite', 'npm ci', 'npm run dev -- --port $CODEMUX_PORT --strictPort'],
  [
    'pnpm-lock.yaml',
    'tsc -b && vite --host',
    'pnpm install --frozen-lockfile',
    'pnpm run dev --port $CODEMUX_PORT --strictPort',
  ],
  [
    'yarn.lock',
    'NODE_OPTIONS=--inspect next dev --turbo',
    'yarn install --frozen-lockfile',
    'yarn run dev --port $CODEMUX_PORT',
  ],
  ['bun.lock', 'vite build --watch', 'bun install --frozen-lockfile', 'PORT=$CODEMUX_PORT bun run dev'],
  ['package-lock.json', 'node server.js', 'npm ci', 'PORT=$CODEMUX_PORT npm run dev'],
])('%s with the script "%s"', (lock, dev, setup, run) => {
  expect(suggest({ [lock]: '', 'package.json': { scripts: { dev } } })).toEqual({
    source: lock,
    commands: { setup, run },
    notes: [],
  });
});

test('the declared package manager wins over a stray lock file, and several languages are all set up', () => {
  const files = { 'yarn.lock': '', 'package-lock.json': '', 'Gemfile.lock': '', 'bin/rails': '' };
  expect(
    suggest({ ...files, 'package.json': { packageManager: 'npm@11.0.0', scripts: { test: 'vitest' } } }).commands,
  ).toEqual({
    setup: 'bundle install && npm ci',
    run: 'bin/rails server --port $CODEMUX_PORT',
    check: 'npm run test',
  });
});

test('nothing is suggested without a lock file, and a faulty file of another tool is passed over', () => {
  expect(suggest({ 'package.json': {} })).toBeNull();
  expect(suggest({ 'orca.yaml': 'scripts: [', 'go.sum': '' }).source).toBe('go.sum');
});

test.each([
  [
    'conductor.json',
    '\ufeff{ "scripts": { "setup": "a $CONDUCTOR_ROOT_PATH && b", "run": "c $CONDUCTOR_PORT", "archive": "d", } }',
  ],
  [
    '.conductor/settings.toml',
    `[scripts]\r\nsetup = 'a $CONDUCTOR_ROOT_PATH && b'\r\narchive = "d"\r\n[scripts.run.test]\ncommand = "x"\n[scripts.run.dev]\ncommand = "c $CONDUCTOR_PORT"\ndefault = true`,
  ],
  ['orca.yaml', 'scripts:\n  setup: |\n    a $ORCA_ROOT_PATH && b\n  run: c $CODEMUX_PORT\n  archive: d\n'],
  ['.superset/config.json', { setup: ['a $SUPERSET_ROOT_PATH', 'b'], run: ['c $CODEMUX_PORT'], teardown: ['d'] }],
])('translates %s', (source, content) => {
  const commands = { setup: 'a $CODEMUX_ROOT && b', run: 'c $CODEMUX_PORT', teardown: 'd' };
  expect(suggest({ [source]: content, 'go.sum': '' })).toEqual({ source, commands, notes: [] });
});

test('a script file of another tool still gets that tool’s variables, and one that has no match is named', () => {
  const folder = tempFolder();
  const { commands, notes } = suggest(
    {
      'conductor.json': { scripts: { setup: 'sh bin/setup.sh', run: 'echo $CONDUCTOR_DEFAULT_BRANCH' } },
      'bin/setup.sh': 'echo "$CONDUCTOR_ROOT_PATH|$CONDUCTOR_PORT|$CONDUCTOR_WORKSPACE_PATH|$CONDUCTOR_WORKSPACE_NAME"',
    },
    folder,
  );
  const env = { PATH: process.env.PATH, CODEMUX_ROOT: '/my shop', CODEMUX_PORT: '20010' };
  const printed = execFileSync('sh', ['-c', commands.setup], { cwd: folder, env, encoding: 'utf8' });
  expect(printed).toBe(`/my shop|20010|${folder}|${path.basename(folder)}\n`);
  expect(notes).toEqual(['Codemux does not set CONDUCTOR_DEFAULT_BRANCH.']);
});
