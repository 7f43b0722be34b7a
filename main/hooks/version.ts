import { execFile } from 'node:child_process';

const PATIENCE_MS = 5000;

/** What `PROGRAM --version` says, found on the PATH of `env`; null when it is missing, fails or hangs. */
export function programVersion(program: string, env: NodeJS.ProcessEnv): Promise<string | null> {
  return new Promise((resolve) => {
    // On Windows, npm installs a program as a .cmd file, which only a shell can start.
    const shell = process.platform === 'win32';
    const options = { env, shell, windowsHide: true, timeout: PATIENCE_MS, killSignal: 'SIGKILL' } as const;
    const child = execFile(program, ['--version'], options, (error, stdout) => {
      // At the start of a line only, since a version manager's shim may first mention other versions.
      resolve(error ? null : (/^\d+\.\d+\.\d+/m.exec(stdout)?.[0] ?? null));
    });
    child.stdin?.end();
  });
}

export const compareVersions = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true });
