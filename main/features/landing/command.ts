// Runs one git command that the user asked for, with the user's hooks, filters and signing.
import { mkdtemp, open, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Git } from '../../git/git';

/** A hook may run a whole test suite. The end of its output has the errors. */
const MAX_OUTPUT_BYTES = 64 * 1024;

export interface Outcome {
  succeeded: boolean;
  output: string;
  /** The hook that failed, or that was running when the command was stopped. */
  hook: string | null;
  /** Set if Codemux interrupted the command, to words such as `was stopped`. */
  stopped: string | null;
}

export type RunCommand = (folder: string, args: string[], input?: string) => Promise<Outcome>;

async function endOf(file: string): Promise<string> {
  const handle = await open(file, 'a+');
  try {
    const { size } = await handle.stat();
    const buffer = Buffer.alloc(Math.min(size, MAX_OUTPUT_BYTES));
    await handle.read(buffer, 0, buffer.length, size - buffer.length);
    // A remote's address may hold a password or a token.
    return stripVTControlCharacters(buffer.toString()).replace(/(?<=https?:\/\/)[^/\s]*@/g, '');
  } finally {
    await handle.close();
  }
}

/** Git does not say that a hook failed, but its trace does. A git that a hook starts has a slash in its `sid`. */
function unsuccessfulHookIn(trace: string): string | null {
  const running = new Map<string, string>();
  for (const line of trace.match(/^\{"event":"child_(start|exit)","sid":"[^"/]*".*$/gm) ?? []) {
    const [child = '', hook] = [/"child_id":(\d+)/, /"hook_name":"([\w-]+)"/].map((field) => line.match(field)?.[1]);
    // The exit code of a hook that runs afterwards decides nothing.
    if (hook && !/^post-|^reference-/.test(hook)) running.set(child, hook);
    else if (line.includes('"code":0,')) running.delete(child);
  }
  return [...running.values()].at(-1) ?? null;
}

/** The reason of `signal` becomes the outcome's `stopped`. */
export const commandRunner =
  (git: Git, signal: AbortSignal): RunCommand =>
  async (folder, args, input) => {
    const scratch = await mkdtemp(path.join(tmpdir(), 'codemux-git-'));
    const [logFile, traceFile] = [path.join(scratch, 'output'), path.join(scratch, 'trace')];
    try {
      const variables = { GIT_TRACE2_EVENT: traceFile, GIT_EDITOR: ':' };
      const succeeded = await git.runLogged(folder, args, {
        logFile,
        variables,
        signal,
        input: Buffer.from(input ?? ''),
      });
      const trace = succeeded ? '' : await readFile(traceFile, 'utf8').catch(() => '');
      const stopped = !succeeded && signal.aborted ? String(signal.reason) : null;
      return { succeeded, output: (await endOf(logFile)).trimEnd(), hook: unsuccessfulHookIn(trace), stopped };
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  };
