// `codemux hooks install|uninstall|status|print`. These commands edit or read files, and need no running app.
import { homedir } from 'node:os';
import path from 'node:path';
import { type Command, Option } from 'commander';
import type { HookChange, HookContext, HookedAgent, InstallNotice } from '../main/agents/hooks';
import { KINDS_WITH_INSTALLER } from '../main/agents/names';
import { projectAround } from '../main/git/project-folder';
import { isFolder } from '../main/system/files';
import { codemuxHome, expandTilde, homePaths } from '../main/system/home';
import { CodemuxError, messageOf } from '../protocol/errors';
import { withTildes } from '../protocol/tildes';
import { describe, modeSentence, reasonsToSkip, scopeSentence } from './hook-wording';
import { JSON_OPTION, present, say, sayJson } from './output';

interface Options {
  scope?: 'user' | 'project';
  path?: string;
  dryRun?: boolean;
  force?: boolean;
  everywhere?: boolean;
  ask?: boolean;
  notifyOnly?: boolean;
  json?: boolean;
}

const shortened = (text: string) => withTildes(text, homedir());

/** True for --ask, false for --notify-only, and undefined to keep the current mode. */
const askOf = ({ ask, notifyOnly }: Options) => (notifyOnly ? false : ask);

function projectOf(options: Options): string | undefined {
  if (options.path === undefined) {
    return options.scope === 'project' ? projectAround(process.cwd(), homedir()) : undefined;
  }
  if (options.scope === 'user') throw new CodemuxError('invalid_request', '--path names a project; drop --scope user');
  const folder = path.resolve(expandTilde(options.path));
  if (isFolder(folder)) return folder;
  throw new CodemuxError('not_found', `${folder} is not a folder; give --path the project's folder`);
}

async function prepare(options: Options) {
  const { hooks, Manifests, writeCommand } = await import('../main/app/headless');
  const context: HookContext = { paths: homePaths(codemuxHome()), env: process.env, project: projectOf(options) };
  const manifests = new Manifests(context.paths.manifests);
  const named = (name?: string) => hooks.agentsNamed(name, manifests);
  /**
   * The agents to act on. Without a name, these are only the agents that the user has, so that no configuration folder
   * is created for the others.
   */
  const inUse = (name?: string) => named(name).filter((agent) => name !== undefined || hooks.isInUse(agent, context));
  return { hooks, context, manifests, named, inUse, writeCommand };
}

/** Changes every agent's hooks, even if some fail, for example on a broken settings file. */
async function changeEach(agents: HookedAgent[], change: (agent: HookedAgent) => HookChange | Promise<HookChange>) {
  const results = await Promise.allSettled(agents.map(async (agent) => change(agent)));
  return {
    changes: results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : [])),
    failures: results.flatMap((result): InstallNotice[] =>
      result.status === 'rejected' ? [{ level: 'error', text: `${messageOf(result.reason)}.` }] : [],
    ),
  };
}

/** Prints the changes and remarks, and then fails if any notice is an error. */
function printOutcome(changes: HookChange[], notices: InstallNotice[], options: Options, remarks: string[]): void {
  const textsOf = (level: InstallNotice['level']) =>
    notices.filter((each) => each.level === level).map(({ text }) => text);
  if (options.json) sayJson({ dry_run: options.dryRun ?? false, agents: changes, notices });
  else for (const line of [...textsOf('info'), ...remarks]) say(shortened(line));
  const errors = [...new Set(textsOf('error'))];
  if (errors.length > 0) throw new CodemuxError('refused', shortened(errors.join(' ')));
}

async function install(name: string | undefined, options: Options): Promise<void> {
  const { hooks, context, named, inUse, writeCommand } = await prepare(options);
  const agents = inUse(name);
  // Without a name, --ask applies only to the agents that can be answered.
  const askFor = (agent: HookedAgent) =>
    name !== undefined || hooks.canBeAnswered(agent) ? askOf(options) : undefined;
  const { changes, failures } = await changeEach(agents, (agent) =>
    hooks.install(agent, context, { ...options, ask: askFor(agent) }),
  );
  const notices = changes.flatMap((change) => hooks.noticesOf(change, options));
  const remedy = '`codemux hooks install --force` replaces it';
  const written = changes.length > 0 ? hooks.writeNotifier(context.paths, { ...options, remedy }) : [];
  // With the app closed, the notifier runs the `codemux` script in `bin/`, which the app may never have written.
  if (options.everywhere && !options.dryRun && changes.length > 0)
    writeCommand(context.paths.bin, path.join(__dirname, 'cli.cjs'));

  const remarks = changes
    .filter(({ action }) => action === 'unchanged')
    .map(({ label, file }) => `Codemux's hooks for ${label} are already in ${file}.`);
  if (options.everywhere !== undefined && changes.length > 0) {
    remarks.push(scopeSentence(hooks.listOf(changes.map(({ label }) => label)), options));
  }
  const switched = agents.filter(
    (agent) => hooks.canBeAnswered(agent) && changes.some((each) => each.agent === agent.name),
  );
  if (askOf(options) !== undefined) {
    remarks.push(...switched.map((agent) => modeSentence(agent, options)));
    const isBehind = (agent: HookedAgent) =>
      !agent.reloads && changes.some((each) => each.agent === agent.name && each.action === 'updated');
    const behind = switched.filter(isBehind).map(({ label }) => label);
    if (behind.length > 0 && !options.dryRun) remarks.push(`Restart ${hooks.listOf(behind)} for that to take effect.`);
  }
  const skipped = named(name).filter((agent) => !agents.some((chosen) => chosen.name === agent.name));
  remarks.push(...reasonsToSkip(skipped));
  printOutcome(changes, [...notices, ...written, ...failures], options, remarks);
}

async function uninstall(name: string | undefined, options: Options): Promise<void> {
  const { hooks, context, named } = await prepare(options);
  const { changes, failures } = await changeEach(named(name), (agent) => hooks.uninstall(agent, context, options));
  const notices = changes.flatMap((change) => hooks.noticesOf(change, options));
  const absent = changes.filter(({ action }) => action === 'unchanged').map(({ label }) => label);
  const remarks =
    absent.length > 0 ? [`There were no hooks to remove for ${hooks.listOf(absent, 'disjunction')}.`] : [];
  printOutcome(changes, [...notices, ...failures], options, remarks);
}

async function status(name: string | undefined, options: Options): Promise<void> {
  const { hooks, context, named } = await prepare(options);
  const statuses = await Promise.all(named(name).map((agent) => hooks.status(agent, context, { ask: askOf(options) })));
  const notifiers = hooks.notifierStatus(context.paths);
  if (options.json) return void sayJson({ agents: statuses, notifiers });
  for (const each of statuses) say(shortened(describe(each)));
  for (const { state, file } of notifiers) say(shortened(`Notifier: ${state}\n  ${file}`));
}

async function print(name: string | undefined, options: Options): Promise<void> {
  const { hooks, context, manifests, inUse } = await prepare(options);
  const command = name === undefined || options.ask ? null : hooks.manualCommand(name, manifests);
  if (command) return present(options, { command }, command);
  const agents = inUse(name);
  if (name !== undefined && options.ask) agents.forEach(hooks.requireAnswerable);
  if (options.json) sayJson({ files: await hooks.printedFiles(agents, context, askOf(options)) });
  else process.stdout.write(await hooks.print(agents, context, askOf(options)));
}

export function addHookCommands(program: Command): void {
  const hooks = program.command('hooks').description("manage Codemux's entries in agents' settings");
  const command = (name: string, description: string, whenLeftOut: string) =>
    hooks
      .command(name)
      .description(description)
      .argument(
        '[agent]',
        `${KINDS_WITH_INSTALLER.slice(0, -1).join(', ')} or ${KINDS_WITH_INSTALLER.at(-1)} (default: ${whenLeftOut})`,
      )
      .addOption(new Option('--scope <scope>', 'whose settings (default: user)').choices(['user', 'project']))
      .option('--path <dir>', "the project's folder (default: this repository); implies --scope project")
      .option(...JSON_OPTION);
  const dryRun = ['--dry-run', 'say what would change, and change nothing'] as const;
  const withModes = (command: Command, ask: string, notifyOnly: string) =>
    command.addOption(new Option('--ask', ask).conflicts('notifyOnly')).option('--notify-only', notifyOnly);

  withModes(
    command('install', 'add or update the hooks', 'those you use'),
    "also let the agent's questions be answered in Codemux",
    'only observe again',
  )
    .option(...dryRun)
    .option('--force', "replace Codemux's own files even if they were edited")
    .option('--everywhere', "also report from outside Codemux's panes")
    .option('--no-everywhere', "report only from Codemux's panes again")
    .action(install);
  command('uninstall', 'remove the hooks, and do not add them again at start-up', 'all')
    .option(...dryRun)
    .option('--force', "remove Codemux's own files even if they were edited")
    .action(uninstall);
  withModes(
    command('status', 'show whether the hooks are in place', 'all'),
    'compare with the hooks that wait for answers',
    'compare with those that only observe',
  ).action(status);
  withModes(
    command('print', 'print the entries, to add by hand', 'those you use'),
    'the hooks that wait for answers',
    'those that only observe',
  ).action(print);
}
