// Starts and stops one headless browser. It is driven over a pipe, so it opens no port, and exits when the app does.
import { spawn } from 'node:child_process';
import path from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { CodemuxError, messageOf } from '../../protocol/errors';
import { asDetail } from '../../protocol/text';
import { signalGroup } from '../system/processes';
import { CdpConnection, type CdpSession } from './cdp';
import { prepareProfile, profileFlag } from './profile';

const STARTS_WITHIN_MS = 30_000;
/** How long the browser gets to save its cookies and exit. */
const EXITS_WITHIN_MS = 5000;
const KEPT_OUTPUT_CHARS = 4000;

const FLAGS = [
  '--headless',
  '--remote-debugging-pipe',
  '--no-startup-window',
  '--no-first-run',
  '--no-default-browser-check',
  // Saves the cookies that have no expiry, as most logins of a dev server are.
  '--restore-last-session',
  // A headless browser cannot ask the user to unlock a keyring. The profile's folder is private.
  '--password-store=basic',
  '--use-mock-keychain',
  '--mute-audio',
  '--disable-extensions',
  // An agent may work in a tab that is not in front.
  '--disable-background-timer-throttling',
  '--disable-backgrounding-occluded-windows',
  '--disable-renderer-backgrounding',
];

const NO_BACKGROUND_NETWORKING = [
  '--disable-background-networking',
  '--disable-component-update',
  // Some components ask for their updates in spite of the flag above.
  '--component-updater=url-source=about:blank',
  '--allow-browser-signin=false',
  '--disable-component-extensions-with-background-pages',
  '--disable-default-apps',
  '--disable-sync',
  '--disable-breakpad',
  '--disable-domain-reliability',
  '--disable-client-side-phishing-detection',
  '--disable-field-trial-config',
  '--no-pings',
  '--disable-features=AutofillServerCommunication,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,Translate',
];

export interface Launch {
  file: string;
  profile: string;
  env: Record<string, string>;
  flags: string[];
}

export interface Chromium {
  cdp: CdpSession;
  /** Resolves when the process has exited, with how it did: `was ended by SIGKILL`. */
  exited: Promise<string>;
  stop(): Promise<void>;
}

/** Chromium refuses to run as root with its sandbox. For every other user the sandbox stays on. */
export const flagsFor = ({ profile, flags }: Pick<Launch, 'profile' | 'flags'>, uid = process.getuid?.()): string[] => [
  ...FLAGS,
  ...NO_BACKGROUND_NETWORKING,
  ...(uid === 0 ? ['--no-sandbox'] : []),
  ...flags,
  profileFlag(profile),
];

function startFailure(file: string, outcome: string, output: string): CodemuxError {
  const lines = output.split('\n').filter((line) => line.trim());
  const said = (lines.find((line) => line.includes(':FATAL:')) ?? lines.at(-1))?.replace(/^\[.*?\] /, '');
  const choose = /sandbox/i.test(said ?? '')
    ? "Codemux does not turn its sandbox off, so install your system's own package of it, or choose another"
    : 'reinstall it, or choose another';
  return new CodemuxError('unavailable', `the browser ${file} ${outcome}${said ? ` (${asDetail(said)})` : ''}`, {
    cli: `${choose} with "browser_path" in the settings`,
    window: `${choose} as Browser program in Settings`,
  });
}

export async function startChromium(launch: Launch): Promise<Chromium> {
  const { file, profile, env } = launch;
  await prepareProfile(profile);
  const child = spawn(file, flagsFor(launch), {
    cwd: profile,
    // Crash reports would otherwise go among those of the user's own browser.
    env: { ...env, BREAKPAD_DUMP_LOCATION: path.join(profile, 'Crash Reports') },
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
    // In a group of its own, it still saves its cookies when the app's whole group is killed.
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  let output = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    output = (output + text).slice(-KEPT_OUTPUT_CHARS);
  });
  const kill = () => signalGroup(child.pid ?? 0, 'SIGKILL') || child.kill('SIGKILL');
  const cdp = new CdpConnection(child.stdio[3] as Writable, child.stdio[4] as Readable).root;
  const exited = new Promise<string>((resolve) => {
    child.on('error', (error) => resolve(`could not be run: ${messageOf(error)}`));
    child.on('exit', (code, signal) => {
      // The helper processes of a browser that crashed may linger.
      kill();
      resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`);
    });
  }).finally(() => cdp.end());

  let isLate = false;
  const deadline = setTimeout(() => {
    isLate = true;
    kill();
  }, STARTS_WITHIN_MS);
  try {
    await cdp.send('Browser.getVersion');
  } catch {
    const outcome = await exited;
    throw startFailure(file, isLate ? `did not answer in ${STARTS_WITHIN_MS / 1000} s` : outcome, output);
  } finally {
    clearTimeout(deadline);
  }

  async function stop(): Promise<void> {
    cdp.tell('Browser.close');
    const timer = setTimeout(kill, EXITS_WITHIN_MS);
    await exited;
    clearTimeout(timer);
  }
  return { cdp, exited, stop };
}
