// The process of a chat's agent. Ending it also ends every process that it has started.
import { type ChildProcessWithoutNullStreams, execFile, spawn } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import { oneLine } from '../../../../protocol/text';
import { newId } from '../../../system/ids';
import {
  endProcesses,
  isSameProcess,
  type ProcessInfo,
  type ProcessRef,
  READS_ARE_LIVE,
  refOf,
  refreshProcesses,
  signalGroup,
} from '../../../system/processes';
import { runIfKilled, type Watchdog } from '../../../system/watchdog';
import { platform, spawnOptionsOf } from '../../../terminals/platform';
import type { AgentProcess } from '../../chat-keepers/wire';
import { currentProcessIndex, gatherCallers, RUN_ID_VARIABLE, refreshWithOrphans } from '../process-index';

const WINDOWS = process.platform === 'win32';
const STDERR_KEPT = 4000;
const QUOTED_LINES = 4;
const QUOTED_CHARS = 600;

/** A shell script that ends the process group $1, and every process that has the variable $2. */
const END_ALL_SCRIPT = `for signal in TERM KILL; do
  kill -s $signal -- "-$1" $(grep -lzxF "$2" /proc/[0-9]*/environ | cut -d/ -f3)
  [ $signal = KILL ] || sleep 1
done`;

export class ChatProcess {
  readonly child: ChildProcessWithoutNullStreams;
  /** Resolves with null if the process could not be started. */
  readonly identified: Promise<AgentProcess | null>;
  /** Resolves with how the process ended, such as `exited with code 1`. */
  readonly exited: Promise<string>;
  exitPhrase: string | null = null;
  private ref: ProcessRef | null = null;
  private stderr = '';
  /** The processes that the agent had before it could run any command, such as its MCP servers. */
  private servers: ProcessRef[] | undefined;
  private remembered: ProcessRef[] = [];
  private ending: Promise<void> | undefined;
  private readonly runId = newId();
  private readonly watchdog: Watchdog | null;

  constructor(program: string, args: string[], cwd: string, env: Record<string, string>) {
    const command = platform.command(program, args);
    const options = { cwd, env: { ...env, [RUN_ID_VARIABLE]: this.runId }, detached: !WINDOWS, windowsHide: true };
    const child = spawn(command.file, command.args, { ...options, ...spawnOptionsOf(command) });
    this.child = child;
    this.identified = this.identify(child.pid);
    this.watchdog = child.pid
      ? runIfKilled(END_ALL_SCRIPT, [String(child.pid), `${RUN_ID_VARIABLE}=${this.runId}`])
      : null;
    // A write to a process that has died fails. Its exit is reported, so this error adds nothing.
    child.stdin.on('error', () => {});
    child.stderr.setEncoding('utf8').on('data', (text) => {
      this.stderr = (this.stderr + text).slice(-STDERR_KEPT);
    });
    this.exited = new Promise<string>((resolve) => {
      child.on('error', ({ message }) => resolve(`could not be started (${message})`));
      child.on('exit', (code, signal) => resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`));
    }).then((exitPhrase) => (this.exitPhrase = exitPhrase));
  }

  /** The end of its stderr, as one line, without a stack trace. */
  get stderrTail(): string {
    const lines = stripVTControlCharacters(this.stderr).split('\n');
    const messages = lines.filter((line) => /\w/.test(line) && !/^\s+at /.test(line));
    return oneLine(messages.slice(-QUOTED_LINES).join(' '), QUOTED_CHARS);
  }

  /** What a running agent has written so far is about earlier work, and does not explain a later exit. */
  forgetStderr(): void {
    if (!this.exitPhrase && this.child.stdout.readable) this.stderr = '';
  }

  /** Call this whenever the model has replied. By the first reply the agent has started its servers. */
  async noteServers(): Promise<void> {
    if (this.servers) return;
    this.servers = [];
    if (READS_ARE_LIVE || (await refreshProcesses())) this.servers = this.processTree();
  }

  /**
   * Whether a command may still run that the agent has not reported, as after `npm run dev &`. Such a process has lost
   * its parent or, since agents give each command a process group, leads a group. In doubt the answer is yes.
   */
  async hasCommandsLeft(): Promise<boolean> {
    const { servers } = this;
    if (!servers) return false;
    if (!(await refreshWithOrphans(this.ref))) return true;
    const inTree = new Set(this.processTree().map(({ pid }) => pid));
    const isServer = (found: ProcessInfo) => servers.some((server) => isSameProcess(server, found));
    return this.descendants().some(
      (found) => !inTree.has(found.parent) || (found.group === found.pid && !isServer(found)),
    );
  }

  /** Records the descendants now, on platforms where they cannot be found after the agent has died. */
  async remember(): Promise<void> {
    if (!READS_ARE_LIVE && (await refreshProcesses())) this.remembered = this.descendants();
  }

  end(): Promise<void> {
    this.ending ??= this.endAll();
    return this.ending;
  }

  private async identify(pid: number | undefined): Promise<AgentProcess | null> {
    if (!pid) return null;
    if (!READS_ARE_LIVE) await refreshProcesses();
    this.ref = refOf(pid);
    return { pid, ref: this.ref, runId: this.runId };
  }

  private async endAll(): Promise<void> {
    if (WINDOWS && this.child.pid && !this.exitPhrase) {
      const args = ['/pid', String(this.child.pid), '/t', '/f'];
      await new Promise((done) => execFile('taskkill', args, { windowsHide: true }, done));
    }
    // The second round ends the processes that were started during the first.
    for (let round = 0; round < 2; round++) {
      if (round > 0) await gatherCallers();
      if (await refreshWithOrphans(this.ref)) await endProcesses(this.processTree());
      // Without a process table, signal only a child that has not exited, since otherwise its pid may have been reused.
      else if (this.child.pid && !this.exitPhrase) signalGroup(this.child.pid, round === 0 ? 'SIGTERM' : 'SIGKILL');
    }
    this.watchdog?.cancel();
    for (const stream of [this.child.stdin, this.child.stdout, this.child.stderr]) stream.destroy();
  }

  private descendants(): ProcessInfo[] {
    return this.processTree().filter(({ pid }) => pid !== this.child.pid);
  }

  private processTree(): ProcessInfo[] {
    return currentProcessIndex().processTree(this.child.pid, this.runId, this.remembered);
  }
}
