// codemux connect, which shows another machine's Codemux in a window here, and the relay that it runs on that machine.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { CONNECT_ARGUMENT, FAILED, REPORTS } from '../main/features/machines/launch';
import { relay } from '../main/features/machines/relay';
import type { Destination } from '../main/features/machines/ssh';
import { codemuxHome, controlSocket } from '../main/system/home';
import { readLines } from '../main/system/lines';
import { CodemuxError } from '../protocol/errors';
import { wholeNumber } from './arguments';
import { findDesktop, type Obstacle } from './desktop';
import { say } from './output';

const EXIT_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const DEFAULT_TIMEOUT_SECONDS = 15;
const seconds = wholeNumber(1, 3600);

function hostName(text: string): string {
  if (/^[^-\s\p{Cc}][^\s\p{Cc}]*$/u.test(text)) return text;
  throw new InvalidArgumentError('Give it as you would to ssh, such as devbox or me@example.com.');
}

/** Returns when the window has been closed, or at once with the reason why no window can open. */
async function openWindow(destination: Destination): Promise<Obstacle | null> {
  const desktop = await findDesktop();
  if ('obstacle' in desktop) return desktop;
  const args = [...desktop.args, CONNECT_ARGUMENT + JSON.stringify(destination)];
  const app = spawn(desktop.electron, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  for (const signal of EXIT_SIGNALS) process.on(signal, () => app.kill());
  let failure: string | undefined;
  let hasRun = false;
  readLines(app.stderr, {
    onLine(line) {
      if (line.startsWith(FAILED)) failure = line.slice(FAILED.length);
      // Ctrl+C also ends ssh, and that should not be reported as a lost connection.
      if (!line.startsWith(REPORTS) || app.killed) return;
      hasRun = true;
      console.error(line.slice(REPORTS.length));
    },
  });
  const [code, signal] = await once(app, 'close');
  if (app.killed) return null;
  if (failure) throw new CodemuxError('unavailable', failure);
  if (code === 0) return null;
  if (hasRun) throw new CodemuxError('unavailable', `the window crashed (${signal ?? code}); connect again`);
  return { obstacle: 'Electron could not open a window' };
}

async function serveToBrowser(destination: Destination, port: number): Promise<void> {
  for (const signal of EXIT_SIGNALS) process.on(signal, () => process.exit());
  const { openLink, serveBrowser } = await import('../main/app/headless');
  const link = await openLink(destination, console.error);
  const rendererFolder = path.join(__dirname, 'renderer');
  const url = await serveBrowser({ port, rendererFolder, connect: link.connect }).catch((error) => {
    link.close();
    throw error;
  });
  say(`Codemux on ${destination.host} is at ${url}`);
}

interface Options {
  sshConfig?: string;
  codemux?: string;
  patience?: number;
  browser?: boolean;
  port?: number;
}

async function connect(host: string, { sshConfig, codemux, patience, browser, port }: Options): Promise<void> {
  const timeoutSeconds = patience ?? DEFAULT_TIMEOUT_SECONDS;
  const destination = { host, sshConfig, command: codemux, timeoutSeconds, showsSsh: !!process.stderr.isTTY };
  if (!browser && port === undefined) {
    const hindered = await openWindow(destination);
    if (!hindered) return;
    console.error(`${hindered.obstacle}, so Codemux is serving its browser version.`);
  }
  await serveToBrowser(destination, port ?? 0);
}

export function addConnectCommands(program: Command): void {
  program
    .command('connect')
    .description("open another machine's Codemux in a window here, through ssh")
    .argument('<host>', 'as you would give it to ssh', hostName)
    .option('-F, --ssh-config <file>', "ssh's configuration file (default: your own)")
    .option('--codemux <command>', "how that machine's shell runs codemux, if it is not found")
    .option('--patience <seconds>', `a link this silent is down (default: ${DEFAULT_TIMEOUT_SECONDS})`, seconds)
    .option('--browser', 'print an address for a browser, in place of opening a window')
    .option('--port <n>', 'the same, on this port of 127.0.0.1', wholeNumber(0, 65_535))
    .action(connect);
  program
    .command('relay', { hidden: true })
    .description('the far end of codemux connect')
    .argument('<seconds>', 'end after a silence this long', seconds)
    .action(async (patience: number) => {
      await relay(controlSocket(codemuxHome()), patience * 1000);
      process.exit();
    });
}
