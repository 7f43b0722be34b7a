import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';

const PATIENCE_MS = 10_000;
const VERSION = /\d+\.\d+\.\d+/;

/**
 * Finds the version in a program's output. It counts only at the start of a line or beside the program's name, since a
 * version manager's shim may mention other versions.
 */
function versionIn(output: string, program: string): string | null {
  const name = path.parse(program).name.toLowerCase();
  const lines = output.toLowerCase().split('\n');
  const line = lines.find((each) => VERSION.test(each) && (/^v?\d/.test(each) || each.includes(name)));
  return line?.match(VERSION)?.[0] ?? null;
}

/** What `PROGRAM --version` says, found on the PATH of `env`; null when it is missing, fails or hangs. */
export function programVersion(program: string, env: NodeJS.ProcessEnv): Promise<string | null> {
  return new Promise((resolve) => {
    // On Windows, npm installs a program as a .cmd file, which only a shell can start.
    const shell = process.platform === 'win32';
    const options = { env, shell, windowsHide: true, timeout: PATIENCE_MS, killSignal: 'SIGKILL' } as const;
    const child = execFile(program, ['--version'], options, (error, stdout) => {
      resolve(error ? null : versionIn(stdout, program));
    });
    child.stdin?.end();
  });
}

/** As `programVersion`, but whatever the agent writes meanwhile goes to a folder that is then removed. */
export async function agentVersion(
  { scratchVariable }: { scratchVariable?: string },
  program: string,
  env: NodeJS.ProcessEnv,
): Promise<string | null> {
  if (!scratchVariable) return programVersion(program, env);
  const scratch = await mkdtemp(path.join(tmpdir(), 'codemux-version-')).catch(() => null);
  if (!scratch) return null;
  const version = await programVersion(program, { ...env, [scratchVariable]: scratch });
  await rm(scratch, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  return version;
}

export const compareVersions = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true });

/** For an agent that rejects the names of events which it does not know. */
export interface EventHistory {
  /** Each event, with the oldest version that is certain to know it. */
  knownSince: Record<string, string>;
  /** The version taken for a first install when the agent does not give its own. */
  assumed: string;
}

/**
 * The events that this version of the agent knows. If the version could not be read, it is inferred from the events
 * already `registered`, so that a failed read does not remove hooks that an earlier install added.
 */
export function knownEvents({ knownSince, assumed }: EventHistory, version: string | null, registered: string[]) {
  const implied = registered.map((event) => knownSince[event] ?? '0').sort(compareVersions);
  const installed = version ?? implied.at(-1) ?? assumed;
  return Object.entries(knownSince).flatMap(([event, since]) =>
    compareVersions(installed, since) >= 0 ? [event] : [],
  );
}
