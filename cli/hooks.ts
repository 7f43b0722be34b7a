// codemux hooks install|uninstall|status|print. They work on files, and need no running app.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { type Command, Option } from 'commander';
import type { HookChange, HookContext, HookStatus, Notice } from '../main/hooks';
import { isFolder } from '../main/system/files';
import { codemuxHome, expandTilde, homePaths } from '../main/system/home';
import { CodemuxError } from '../protocol/errors';
import { JSON_OPTION, say, sayJson } from './output';

interface Options {
  scope?: 'user' | 'project';
  path?: string;
  dryRun?: boolean;
  force?: boolean;
  json?: boolean;
}

const STATES: Record<HookStatus['state'], string> = {
  installed: 'installed',
  outdated: 'out of date; `codemux hooks install` updates them',
  ignored: 'installed, but ignored',
  missing: 'not installed',
  uninstalled: 'uninstalled; `codemux hooks install` brings them back',
  unreadable: 'unknown',
};

function repositoryAround(folder: string): string | undefined {
  if (existsSync(path.join(folder, '.git'))) return folder;
  return path.dirname(folder) === folder ? undefined : repositoryAround(path.dirname(folder));
}

function projectOf(options: Options): string | undefined {
  if (options.path === undefined) {
    return options.scope === 'project' ? (repositoryAround(process.cwd()) ?? process.cwd()) : undefined;
  }
  if (options.scope === 'user') throw new CodemuxError('invalid_request', '--path names a project; drop --scope user');
  const folder = path.resolve(expandTilde(options.path));
  if (isFolder(folder)) return folder;
  throw new CodemuxError('not_found', `${folder} is not a folder; give --path the project's folder`);
}

async function prepare(name: string | undefined, options: Options) {
  const { hooks } = await import('../main/headless');
  const context: HookContext = { paths: homePaths(codemuxHome()), env: process.env, project: projectOf(options) };
  return { hooks, agents: hooks.agentsNamed(name), context };
}

/** Prints what was done, then fails if anything stands in the way of it. */
function conclude(changes: HookChange[], notices: Notice[], options: Options, whenUnchanged: string): void {
  if (options.json) {
    sayJson({ dry_run: options.dryRun ?? false, agents: changes, notices });
  } else {
    for (const { level, text } of notices) if (level === 'info') say(text);
    for (const { action, label, file } of changes) {
      if (action === 'unchanged') say(`Codemux's hooks for ${label} are ${whenUnchanged} ${file}.`);
    }
  }
  const errors = notices.filter(({ level }) => level === 'error');
  if (errors.length > 0) throw new CodemuxError('refused', errors.map(({ text }) => text).join(' '));
}

async function install(name: string | undefined, options: Options): Promise<void> {
  const { hooks, agents, context } = await prepare(name, options);
  const changes = await Promise.all(agents.map((agent) => hooks.install(agent, context, options)));
  const notices = changes.flatMap((change) => hooks.noticesOf(change, options));
  conclude(changes, [...notices, ...hooks.writeNotifier(context.paths, options)], options, 'already in');
}

async function uninstall(name: string | undefined, options: Options): Promise<void> {
  const { hooks, agents, context } = await prepare(name, options);
  const changes = agents.map((agent) => hooks.uninstall(agent, context, options));
  const notices = changes.flatMap((change) => hooks.noticesOf(change, options));
  conclude(changes, notices, options, 'not in');
}

async function status(name: string | undefined, options: Options): Promise<void> {
  const { hooks, agents, context } = await prepare(name, options);
  const statuses = await Promise.all(agents.map((agent) => hooks.status(agent, context)));
  const notifiers = hooks.notifierStatus(context.paths);
  if (options.json) return void sayJson({ agents: statuses, notifiers });
  for (const { label, agent_version, state, file, problem } of statuses) {
    say(`${label} ${agent_version ?? '(version unknown)'}: ${STATES[state]}\n  ${problem ?? file}`);
  }
  for (const { state, file } of notifiers) say(`Notifier: ${state}\n  ${file}`);
}

async function print(name: string | undefined, options: Options): Promise<void> {
  const { hooks, agents, context } = await prepare(name, options);
  for (const agent of agents) process.stdout.write(await hooks.print(agent, context));
}

export function addHookCommands(program: Command): void {
  const hooks = program.command('hooks').description("manage Codemux's entries in agents' settings");
  const command = (name: string, description: string) =>
    hooks
      .command(name)
      .description(description)
      .argument('[agent]', 'claude (or claude-code); every agent when left out')
      .addOption(new Option('--scope <scope>', 'whose settings (default: user)').choices(['user', 'project']))
      .option('--path <dir>', "the project's folder (default: this repository); implies --scope project")
      .option(...JSON_OPTION);
  const dryRun = ['--dry-run', 'say what would change, and change nothing'] as const;

  command('install', 'add or update the hooks')
    .option(...dryRun)
    .option('--force', 'replace the notifier script even if it was edited')
    .action(install);
  command('uninstall', 'remove the hooks, and do not add them again at start-up')
    .option(...dryRun)
    .action(uninstall);
  command('status', 'show whether the hooks are in place').action(status);
  command('print', 'print the entries, to add by hand').action(print);
}
