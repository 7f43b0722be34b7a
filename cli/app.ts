// Starting, checking and quitting the app.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { isFolder } from '../main/system/files';
import { codemuxHome, controlSocket, homePaths } from '../main/system/home';
import { isAlive, refOf } from '../main/system/processes';
import { reachApp } from '../main/system/rpc/control-client';
import { CodemuxError } from '../protocol/errors';
import { wholeNumber } from './arguments';
import { call } from './call';
import { launchDesktop } from './desktop';
import { JSON_OPTION, type JsonOption, present, say } from './output';

const QUITS_WITHIN_MS = 30_000;

async function serve(port: number, folder?: string): Promise<void> {
  const headless = await import('../main/app/headless');
  await headless.serve({
    paths: homePaths(codemuxHome()),
    distFolder: __dirname,
    port,
    folder,
    onReady: (url) => say(`Codemux is at ${url}`),
    onNotice: ({ text }) => console.error(text),
  });
  // Exit explicitly, because connected browsers would keep the process alive.
  process.exit();
}

function folderNamed(dir: string): string {
  if (isFolder(dir)) return path.resolve(dir);
  if (/[/\\]/.test(dir) || existsSync(dir))
    throw new CodemuxError('not_found', `${dir} is not a folder; check the path`);
  throw new CodemuxError('invalid_request', `"${dir}" is neither a command nor a folder; see codemux --help`);
}

async function open(dir: string | undefined): Promise<void> {
  const folder = dir === undefined ? undefined : folderNamed(dir);
  const paths = homePaths(codemuxHome());
  const app = (await reachApp(paths.home)) ?? (await launchDesktop(paths));
  if ('obstacle' in app) {
    console.error(`${app.obstacle}, so Codemux is serving its browser version.`);
    return serve(0, folder);
  }
  const { url } = await app.client.call('app.open', { path: folder }).finally(app.close);
  if (url) say(`Codemux is at ${url}`);
}

async function quit({ terminals = false, force = false }): Promise<void> {
  const paths = homePaths(codemuxHome());
  const app = await reachApp(paths.home);
  if (!app) {
    if (terminals && existsSync(paths.home))
      await (await import('../main/app/headless')).endTerminals(paths, __dirname, force);
    else console.error('Codemux is not running.');
    return;
  }
  const quitting = refOf(app.pid);
  await app.client.call('app.quit', { terminals, force }).finally(app.close);
  // Wait for the app to exit, so that the next command can start a new one.
  for (const deadline = performance.now() + QUITS_WITHIN_MS; quitting && isAlive(quitting); await sleep(20)) {
    if (performance.now() > deadline) throw new CodemuxError('timeout', `Codemux has not quit; end process ${app.pid}`);
  }
}

function showPaths(options: JsonOption): void {
  const { home, state, settings, layout, manifests, hooks, bin, logs, worktrees } = homePaths(codemuxHome());
  const paths = { home, socket: controlSocket(home), state, settings, layout, manifests, hooks, bin, logs, worktrees };
  const lines = Object.entries(paths).map(([name, file]) => `${name}: ${file}`);
  present(options, paths, lines.join('\n'));
}

export function addAppCommands(program: Command): void {
  program.argument('[dir]', "open the window on this folder's workspace").action(open).helpCommand(true);
  program
    .command('serve')
    .description('run without a window, and print a private address for a browser')
    .option('--port <n>', 'the port on 127.0.0.1 (default: any free one)', wholeNumber(0, 65_535))
    .action(({ port = 0 }) => serve(port));
  program
    .command('health')
    .description('exit 0 when the app answers')
    .option(...JSON_OPTION)
    .action(async (options: JsonOption) => {
      const health = await call('app.health', {});
      present(options, health, `Codemux ${health.version} is running (${health.mode}, process ${health.pid}).`);
    });
  program
    .command('quit')
    .description('quit the app; the terminals and chats go on')
    .option('--terminals', 'end the terminals and the chats’ agents too')
    .option('--force', 'quit even if that loses what could not be saved')
    .action(quit);
  program
    .command('paths')
    .description('show where the files are')
    .option(...JSON_OPTION)
    .action(showPaths);
}
