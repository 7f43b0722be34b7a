// Starts the process in a pane's terminal, and decides what follows when that process ends.
import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { CodemuxError, messageOf } from '../../../protocol/errors';
import { endProcesses, isAlive, refOf, signalGroup } from '../../system/processes';
import { Queue } from '../../system/queue';
import type { Launch, TerminalInfo, Terminals } from '../../terminals/types';
import { isAtPrompt, programName } from '../foreground';
import type { LaunchRequest } from '../launcher';
import type { ShellLaunch } from '../shell/agent-shell';
import type { PaneTerminal } from './pane-terminal';
import { ShellCommand } from './shell-command';

/** A shell that exits this soon after a keystroke was told to exit by the user. */
const TYPED_EXIT_MS = 2000;
/** A program that cannot serve as a shell, such as a script with a missing interpreter, exits within this time. */
const BAD_SHELL_EXITS_WITHIN_MS = 300;
const SHELL_EXITS_WITHIN_MS = 10_000;
const { SIGINT } = constants.signals;

/** Ctrl+Z, plain or as the kitty keyboard protocol sends it. */
const SUSPEND_KEY = /\x1a|\x1b\[122[:\d]*;5/;
/** A program tidies its screen before it suspends itself, which takes longer on a busy machine. So try several times. */
const CONTINUE_AFTER_MS = [200, 800, 3000];

async function undoSuspend(pid: number): Promise<void> {
  const leader = refOf(pid);
  for (const delay of CONTINUE_AFTER_MS) {
    await sleep(delay, null, { ref: false });
    if (leader && isAlive(leader)) signalGroup(pid, 'SIGCONT');
  }
}

export interface Exit {
  clean: boolean;
  /** It has ended after Ctrl+C. Many programs then exit with an ordinary failure's code. */
  interrupted: boolean;
  /** A phrase such as "exited with code 1". */
  how: string;
  /** A shell that was `replaced` was ended by `replaceShell`, and its successor is already starting. */
  what: 'command' | 'shell' | 'replaced';
  byUser: boolean;
}

interface Parts {
  paneId: string;
  terminal: PaneTerminal;
  terminals: Pick<Terminals, 'start'>;
  hasCustomShell(): boolean;
  /**
   * Whether a process may be started. False once the pane has closed, and while it waits for a keeper (the process that
   * holds the terminals) that may still hold its terminal.
   */
  mayStart(): boolean;
  prepare(request: LaunchRequest): Promise<Launch | ShellLaunch>;
  /** The command that the shell was given for its first prompt has ended with this status. */
  onFirstCommandEnded(status: number): void;
  /** A start has succeeded or failed. */
  onStartFinished(): void;
  /** Resolves once the condition holds, which is checked after each change of the pane. */
  waitUntil(condition: () => boolean, timeoutMs: number): Promise<unknown>;
}

export class Runner {
  /** The command that was last started, or undefined for a shell. */
  command: string[] | undefined;
  /** How the last command ended, if this run of the app has handled its exit. */
  commandExit: Exit | null = null;
  /** This run of the app has started a shell here, and nothing has been typed since. */
  isUnusedShell = false;
  private whyEnded: string | null = null;
  private wasLastKeyCtrlC = false;
  private typedAt: number | null = null;
  private readonly starts = new Queue();
  /** What to start once the shell has exited. */
  private next: LaunchRequest | null = null;
  private handledExit: number | null = null;
  private first: { request: LaunchRequest; inShell: ShellCommand } | null = null;

  constructor(private readonly parts: Parts) {}

  /** Why nothing runs in the pane. A start that failed because the keeper stalled may have gone through since. */
  get ended(): string | null {
    return this.parts.terminal.pid === null ? this.whyEnded : null;
  }

  /** What the shell was given to run at its first prompt, until that has ended. */
  get firstCommand(): LaunchRequest | undefined {
    return this.first?.request;
  }

  /** If a start-up file has replaced the shell before it could run its first command, starts that command again. */
  followShell(): void {
    const { first } = this;
    const { own } = this.parts.terminal;
    const replacement = own && first?.inShell.replacementIn(own);
    const process = replacement && refOf(own.pid);
    if (!first || !process || this.next) return;
    // After `exec fish`, the user's functions are those of fish.
    this.next = { ...first.request, shell: first.request.shell ? null : programName(replacement) };
    void endProcesses([process], 'SIGHUP');
  }

  forgetFirstCommand(): void {
    if (!this.first) return;
    this.first.inShell.dispose();
    this.first = null;
    this.command = undefined;
    this.parts.terminal.awaitsAgent = false;
  }

  setEnded(why: string): void {
    this.whyEnded = why;
  }

  /** Resolves once a start that is under way has succeeded or failed. */
  started(): Promise<void> {
    return this.starts.idle;
  }

  /**
   * Starts a process in the pane. Never rejects: after a failure, `ended` says why, and the pane offers another try.
   */
  start(request: LaunchRequest, schedule = (launch: () => Promise<void>) => launch()): Promise<void> {
    return this.starts.run(() => schedule(() => this.launch(request)));
  }

  async startOrThrow(request: LaunchRequest): Promise<void> {
    await this.start(request);
    if (!request.command && this.parts.hasCustomShell()) await sleep(BAD_SHELL_EXITS_WITHIN_MS);
    this.assertRunning();
  }

  /** Ends the shell, if one runs, and starts `request` in its place. */
  async replaceShell(request: LaunchRequest): Promise<void> {
    const { pid } = this.parts.terminal;
    const shell = pid === null ? null : refOf(pid);
    if (!shell) return this.startOrThrow(request);
    this.next = request;
    await endProcesses([shell], 'SIGHUP');
    // Wait for the new process, so that a prompt which is sent next finds the agent starting.
    await this.parts.waitUntil(() => this.next === null, SHELL_EXITS_WITHIN_MS);
    await this.started();
    this.assertRunning();
  }

  typed(data: string): void {
    this.typedAt = Date.now();
    this.isUnusedShell = false;
    this.wasLastKeyCtrlC = data.endsWith('\x03');
    const { own } = this.parts.terminal;
    const { awaitsAgent } = this.parts.terminal;
    // After Ctrl+C a shell drops the rest of its script, and so writes no status.
    if (awaitsAgent && data.includes('\x03')) this.endFirstCommand(128 + SIGINT);
    else if (!awaitsAgent && own && isAtPrompt(own)) this.forgetFirstCommand();
    // A command that a pane was started with has no shell to `fg` it, so it would stay suspended for ever.
    if (own && !own.shell && SUSPEND_KEY.test(data)) void undoSuspend(own.pid);
  }

  /** Describes the terminal's exit. Gives null if it has not exited, or if this exit has been handled before. */
  handleExit({ pid, shell, exit }: TerminalInfo): Exit | null {
    if (!exit || pid === this.handledExit) return null;
    this.handledExit = pid;
    // A start-up file may have ended the shell before it ran its first command.
    const next = this.next ?? (this.first?.inShell.isWaiting ? { ...this.first.request, shell: null } : null);
    this.next = null;
    this.forgetFirstCommand();
    if (next) void this.start(next);
    const clean = exit.code === 0 && !exit.signal;
    const sinceTyped = Date.now() - (this.typedAt ?? -Infinity);
    const ended: Exit = {
      clean,
      interrupted: this.wasLastKeyCtrlC || exit.signal === SIGINT || exit.code === 128 + SIGINT,
      how: exit.signal ? `was ended by signal ${exit.signal}` : `exited with code ${exit.code}`,
      what: next ? 'replaced' : shell ? 'shell' : 'command',
      byUser: !exit.signal && (clean ? this.typedAt !== null : sinceTyped < TYPED_EXIT_MS),
    };
    if (ended.what === 'command') this.commandExit = ended;
    return ended;
  }

  private followFirstCommand(request: LaunchRequest, launch: ShellLaunch): void {
    const inShell = new ShellCommand(launch, (status) => this.endFirstCommand(status));
    this.first = { request, inShell };
    this.parts.terminal.awaitsAgent = true;
  }

  private endFirstCommand(status: number | null): void {
    this.forgetFirstCommand();
    if (status !== null) this.parts.onFirstCommandEnded(status);
  }

  private assertRunning(): void {
    if (this.ended)
      throw new CodemuxError('unavailable', `${this.parts.paneId} is open, but nothing runs in it: ${this.ended}`);
  }

  private async launch(request: LaunchRequest): Promise<void> {
    const { parts } = this;
    if (!parts.mayStart() || parts.terminal.pid !== null) return;
    try {
      const launch = await parts.prepare(request);
      this.typedAt = null;
      this.wasLastKeyCtrlC = false;
      // The new process may get the pid of the last one.
      this.handledExit = null;
      this.forgetFirstCommand();
      this.command = request.command;
      this.isUnusedShell = !request.command;
      if (request.command) this.commandExit = null;
      if ('folder' in launch) this.followFirstCommand(request, launch);
      await parts.terminals.start(parts.terminal.id, launch, request.size);
      this.whyEnded = null;
    } catch (error) {
      this.whyEnded = messageOf(error);
    }
    parts.onStartFinished();
  }
}
