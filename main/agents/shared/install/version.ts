import path from 'node:path';
import spawn from 'cross-spawn';

const TIME_LIMIT_MS = 10_000;
const MAX_OUTPUT_CHARS = 100_000;
const VERSION = /\d+\.\d+\.\d+/;

/** At the start of a line or beside the program's name only, since a version manager's shim may mention others. */
function versionIn(output: string, program: string): string | null {
  const name = path.parse(program).name.toLowerCase();
  const lines = output.toLowerCase().split('\n');
  const line = lines.find((each) => VERSION.test(each) && (/^v?\d/.test(each) || each.includes(name)));
  return line?.match(VERSION)?.[0] ?? null;
}

/** What `PROGRAM --version` says, found on the PATH of `env`; null when it is missing, fails or hangs. */
export function programVersion(program: string, env: NodeJS.ProcessEnv): Promise<string | null> {
  return new Promise((resolve) => {
    const signal = AbortSignal.timeout(TIME_LIMIT_MS);
    // cross-spawn can also start the .cmd files that npm installs on Windows.
    const child = spawn(program, ['--version'], {
      ...{ env, signal, killSignal: 'SIGKILL', windowsHide: true },
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    let output = '';
    child.stdout?.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(0, MAX_OUTPUT_CHARS);
    });
    const finish = (version: string | null) => {
      // A process that the program left running may hold the pipe open.
      child.stdout?.destroy();
      resolve(version);
    };
    signal.addEventListener('abort', () => finish(child.exitCode === 0 ? versionIn(output, program) : null));
    child.on('error', () => finish(null));
    child.on('close', (code) => finish(code === 0 ? versionIn(output, program) : null));
  });
}

export const compareVersions = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true });

/** For an agent that rejects the names of events which it does not know. */
export interface EventHistory {
  /** Each event, with the oldest version that is certain to know it. */
  knownSince: Record<string, string>;
  /** The version taken for a first install when the agent does not give its own. */
  assumed: string;
}

/** A version that cannot be read this time is no reason to undo what was chosen when it could. */
export function knownEvents({ knownSince, assumed }: EventHistory, version: string | null, registered: string[]) {
  const implied = registered.map((event) => knownSince[event] ?? '0').sort(compareVersions);
  const installed = version ?? implied.at(-1) ?? assumed;
  return Object.entries(knownSince).flatMap(([event, since]) =>
    compareVersions(installed, since) >= 0 ? [event] : [],
  );
}
