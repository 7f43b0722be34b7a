// Derives commands from a repository's lock files, and from the scripts in its package.json.
import { existsSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import type { Scripts } from '../../../../protocol/project-commands';
import { parseJsonc } from '../../../system/jsonc';
import { readProjectFile } from '../commands-file';
import type { Suggestion } from './suggestion';

const PORT = '$CODEMUX_PORT';

interface NodeManager {
  name: string;
  lock: string;
  install: string;
}

/** npm's file is last, since a stray one is often left beside another manager's. No command here rewrites its lock file. */
const NODE_MANAGERS: NodeManager[] = [
  { name: 'pnpm', lock: 'pnpm-lock.yaml', install: 'pnpm install --frozen-lockfile' },
  { name: 'yarn', lock: 'yarn.lock', install: 'yarn install --frozen-lockfile' },
  { name: 'bun', lock: 'bun.lock', install: 'bun install --frozen-lockfile' },
  { name: 'bun', lock: 'bun.lockb', install: 'bun install --frozen-lockfile' },
  { name: 'npm', lock: 'package-lock.json', install: 'npm ci' },
  { name: 'npm', lock: 'npm-shrinkwrap.json', install: 'npm ci' },
];

/** The arguments that put a development server on the workspace's port. Other servers get the variable PORT. */
const PORT_ARGUMENTS: [server: RegExp, args: string][] = [
  // Without --strictPort, Vite moves on to the next port when this one is taken.
  [/^vite( dev| serve)?( -|$)/, `--port ${PORT} --strictPort`],
  [
    /^(next (dev|start)|astro dev|nux[ti] dev|ng serve|react-router dev|remix vite:dev|webpack serve)\b/,
    `--port ${PORT}`,
  ],
];

const django = (tool: string): [string, string] => ['manage.py', `${tool} run python manage.py runserver ${PORT}`];

/** `server` has the file that shows a framework, and the command that starts its server. */
const OTHER_MANAGERS: { lock: string; setup: string; check?: string; server?: [file: string, run: string] }[] = [
  { lock: 'uv.lock', setup: 'uv sync --locked', server: django('uv') },
  { lock: 'poetry.lock', setup: 'poetry install', server: django('poetry') },
  { lock: 'Pipfile.lock', setup: 'pipenv sync --dev', server: django('pipenv') },
  { lock: 'Gemfile.lock', setup: 'bundle install', server: ['bin/rails', `bin/rails server --port ${PORT}`] },
  { lock: 'composer.lock', setup: 'composer install', server: ['artisan', `php artisan serve --port=${PORT}`] },
  { lock: 'Cargo.lock', setup: 'cargo fetch --locked', check: 'cargo test' },
  { lock: 'go.sum', setup: 'go mod download', check: 'go test ./...' },
  { lock: 'mix.lock', setup: 'mix deps.get', check: 'mix test' },
  { lock: 'deno.lock', setup: 'deno install --frozen' },
];

const packageSchema = z.object({
  packageManager: z.string().optional(),
  scripts: z.record(z.string(), z.string()).default({}),
});

function runCommand(manager: string, name: string, script: string): string {
  // A package manager appends arguments to the script, so only its last step gets them.
  const lastStep = (script.split(/&&|;/).at(-1) ?? '').trim().replace(/^(cross-env |npx |\w+=\S* )+/, '');
  const args = PORT_ARGUMENTS.find(([server]) => server.test(lastStep))?.[1];
  const command = `${manager} run ${name}`;
  return args ? `${command}${manager === 'npm' ? ' --' : ''} ${args}` : `PORT=${PORT} ${command}`;
}

function forNode(top: string, has: (file: string) => boolean): (Scripts & { lock: string }) | null {
  const locked = NODE_MANAGERS.filter(({ lock }) => has(lock));
  const text = locked.length > 0 && readProjectFile(path.join(top, 'package.json'));
  const { packageManager, scripts } = packageSchema.parse(text ? parseJsonc(text) : {});
  const manager = locked.find(({ name }) => packageManager?.startsWith(`${name}@`)) ?? locked[0];
  if (!manager) return null;
  const { name, lock, install } = manager;
  const [server, script] = scripts.dev ? ['dev', scripts.dev] : ['start', scripts.start];
  return {
    lock,
    // Yarn 2 and later have this file, and another name for the flag.
    setup: name === 'yarn' && has('.yarnrc.yml') ? 'yarn install --immutable' : install,
    run: script && runCommand(name, server, script),
    check: scripts.test && !scripts.test.includes('no test specified') ? `${name} run test` : undefined,
  };
}

export function fromLockFiles(top: string): Suggestion | null {
  const has = (file: string) => existsSync(path.join(top, file));
  const others = OTHER_MANAGERS.filter(({ lock }) => has(lock)).map(({ server, ...rest }) => ({
    ...rest,
    run: server && has(server[0]) ? server[1] : undefined,
  }));
  const all = [...others, forNode(top, has) ?? []].flat();
  if (all.length === 0) return null;
  const joined = (name: 'setup' | 'check') => all.flatMap((one) => one[name] ?? []).join(' && ');
  return {
    source: all.map(({ lock }) => lock).join(' and '),
    commands: { setup: joined('setup'), run: all.find(({ run }) => run)?.run, check: joined('check') },
    notes: [],
  };
}
