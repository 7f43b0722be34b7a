import { execFile } from 'node:child_process';

const TIMEOUT_MS = 10_000;
const MAX_OUTPUT_BYTES = 2 ** 26;

/** Returns a program's output and exit code, or null if it could not start, timed out or was killed. */
export type Run = (
  file: string,
  args: string[],
  env: NodeJS.ProcessEnv,
) => Promise<{ output: string; code: number } | null>;

export const run: Run = (file, args, env) =>
  new Promise<Awaited<ReturnType<Run>>>((resolve) => {
    const limits = { timeout: TIMEOUT_MS, killSignal: 'SIGKILL', maxBuffer: MAX_OUTPUT_BYTES } as const;
    execFile(file, args, { ...limits, env, windowsHide: true }, (error, output) => {
      const code = error ? error.code : 0;
      resolve(typeof code === 'number' ? { output, code } : null);
    }).stdin?.end();
    // Node throws some failures to start, such as ENOMEM, and passes others to the callback.
  }).catch(() => null);
