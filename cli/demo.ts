import { spawn } from 'node:child_process';
import path from 'node:path';
import type { Command } from 'commander';
import type { HomePaths } from '../main/system/home';
import { awaitApp, type RunningApp } from '../main/system/rpc/control-client';
import { CodemuxError } from '../protocol/errors';
import { shellQuote } from '../protocol/text';
import { launchDesktop } from './desktop';
import { say } from './output';

const STARTS_WITHIN_MS = 60_000;

async function launchServer({ home }: HomePaths): Promise<RunningApp> {
  const server = spawn(process.execPath, [path.join(__dirname, 'cli.cjs'), 'serve'], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    // Detached, so that Ctrl+C does not kill the app before it has ended its terminals.
    detached: true,
    stdio: ['ignore', 'ignore', 'inherit'],
    windowsHide: true,
  });
  server.unref();
  const app = await awaitApp(home, STARTS_WITHIN_MS, () => server.exitCode !== null);
  if (!app) throw new CodemuxError('unavailable', 'the demo did not start; try codemux doctor');
  return app;
}

async function launchWindow(paths: HomePaths): Promise<RunningApp> {
  const app = await launchDesktop(paths);
  if (!('obstacle' in app)) return app;
  console.error(`${app.obstacle}, so the demo is serving its browser version.`);
  return launchServer(paths);
}

function welcome({ home }: HomePaths, url: string | null): void {
  say(`The demo is ${url ? `at ${url}` : 'open'}
Its agents and its GitHub are scripted. Press Done on “Add discount codes”, undo its last turn, and land it.
Commands reach it too: CODEMUX_HOME=${shellQuote(home)} codemux status
${url ? 'Press' : 'Quit it, or press'} Ctrl+C, and all of it is removed.`);
}

export function addDemoCommand(program: Command): void {
  program
    .command('demo')
    .description('try a throw-away Codemux, with scripted agents and tasks to review and merge')
    .option('--browser', 'print an address for a browser, in place of opening a window')
    .action(async ({ browser }) => {
      // Other commands exit at once when stdout is closed. The demo has to clean up first.
      process.stdout.removeAllListeners('error').on('error', () => process.emit('SIGTERM'));
      const { runDemo } = await import('../main/app/headless');
      await runDemo({ distFolder: __dirname, launch: browser ? launchServer : launchWindow, onReady: welcome });
    });
}
