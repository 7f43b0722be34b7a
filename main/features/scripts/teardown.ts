// Runs a worktree's `teardown` before it is removed. The workspace has closed by then, so the command has no pane.
import { spawn } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import { messageOf } from '../../../protocol/errors';
import { asTitle, oneLine } from '../../../protocol/text';
import type { Launcher } from '../../panes/launcher';
import { isolatedStdio } from '../../system/descriptors';
import { signalGroup } from '../../system/processes';
import { type Workspace, worktreeFolderOf } from '../../workspaces/layout';
import type { Projects } from './projects';
import { launchWithoutPane, type ScriptLaunch } from './script-shell';

const TIME_LIMIT_MS = 60_000;
/** The last output may follow the exit, but a process that the command left running can hold the pipes open for ever. */
const LAST_OUTPUT_MS = 200;
const OUTPUT_CHARS = 400;

/** Null if the command succeeds. Otherwise a phrase on how it ended, with its last output. */
export function runToEnd(
  { command: [file = '', ...args], cwd, env }: ScriptLaunch,
  limitMs: number,
  quit: AbortSignal,
) {
  return new Promise<string | null>((resolve, reject) => {
    const stdio = isolatedStdio(['ignore', 'pipe', 'pipe']);
    const child = spawn(file, args, { cwd, env, stdio, detached: process.platform !== 'win32', windowsHide: true });
    let output = '';
    let whyKilled: string | undefined;
    const kill = (why: string) => {
      whyKilled = why;
      if (!signalGroup(child.pid ?? 0, 'SIGKILL')) child.kill('SIGKILL');
    };
    const onQuit = () => kill('was stopped, because Codemux quit');
    const timer = setTimeout(kill, limitMs, `was stopped after ${limitMs / 1000} s`);
    const release = () => {
      clearTimeout(timer);
      quit.removeEventListener('abort', onQuit);
    };
    quit.addEventListener('abort', onQuit);
    const streams = [child.stdout, child.stderr];
    for (const stream of streams)
      stream?.setEncoding('utf8').on('data', (text) => (output = (output + text).slice(-OUTPUT_CHARS)));
    child.on('error', (error) => {
      release();
      reject(error);
    });
    child.on('exit', () => {
      release();
      setTimeout(() => streams.map((stream) => stream?.destroy()), LAST_OUTPUT_MS).unref();
    });
    child.on('close', (code, signal) => {
      const how = whyKilled ?? (signal ? `was ended by ${signal}` : `exited with code ${code}`);
      const last = oneLine(stripVTControlCharacters(output), OUTPUT_CHARS);
      resolve(code === 0 ? null : `${how}${last && ` (${last})`}`);
    });
  });
}

export class Teardown {
  private readonly quitting = new AbortController();

  constructor(
    private readonly projects: Projects,
    private readonly launcher: Launcher,
  ) {}

  /** Never rejects. Gives a sentence for the user if the teardown failed or could not run. */
  async run(workspace: Workspace): Promise<string | null> {
    const folder = worktreeFolderOf(workspace);
    const problem = await this.runIn(folder, workspace.id).catch((error) => `could not start: ${messageOf(error)}`);
    if (!problem) return null;
    return `The teardown of ${asTitle(folder)} ${problem}. Reopen ${workspace.id} to have the worktree back.`;
  }

  close(): void {
    this.quitting.abort();
  }

  private async runIn(folder: string, workspaceId: string): Promise<string | null> {
    const { top, found } = await this.projects.read(folder);
    if (found.state === 'faulty') return `was not run: ${found.fault}`;
    if (found.state === 'none' || found.state === 'suggested' || !found.commands.teardown) return null;
    if (found.state === 'unaccepted') return `was not run, because the commands in ${found.file} are not accepted`;
    const script = { name: 'teardown', text: found.commands.teardown, cwd: top } as const;
    const launch = await launchWithoutPane(this.launcher, workspaceId, script);
    return runToEnd(launch, TIME_LIMIT_MS, this.quitting.signal);
  }
}
