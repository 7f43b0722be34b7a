// Which process runs in a pane's terminal, and what follows when it ends.
import { homedir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { CodemuxError, messageOf } from '../../../protocol/errors';
import { asTitle } from '../../../protocol/text';
import { Emitter } from '../../system/emitter';
import { isFolder } from '../../system/files';
import { endProcesses, isAlive, refOf, signalGroup } from '../../system/processes';
import { Queue } from '../../system/queue';
import type { TerminalInfo } from '../../terminals/types';
import type { Revivals } from '../../workspaces/revivals';
import type { LaunchRequest } from '../launcher';
import { omissionsOf } from '../resume/resumable';
import { runningInPanes } from '../running';
import { patienceOf, untilPane } from '../wait';
import type { TerminalPane } from './terminal-pane';

/** A shell that exits this soon after a keystroke was told to. */
const TYPED_EXIT_MS = 2000;

/** A program that cannot be a shell, such as a script with a missing interpreter, has exited by then. */
const BAD_SHELL_EXITS_WITHIN_MS = 300;
const SHELL_LEAVES_WITHIN_MS = 10_000;

/** Ctrl+Z, plain or as the kitty keyboard protocol sends it. */
const SUSPEND_KEY = /\x1a|\x1b\[122[:\d]*;5/;
/** A program tidies its screen before it stops itself, and takes as long as the machine is busy. */
const CONTINUE_AFTER_MS = [200, 800, 3000];

async function keepGoing(pid: number): Promise<void> {
  const leader = refOf(pid);
  for (const delay of CONTINUE_AFTER_MS) {
    await sleep(delay, null, { ref: false });
    if (leader && isAlive(leader)) signalGroup(pid, 'SIGCONT');
  }
}

export class Runner {
  /** The user has left the pane's shell, as with `exit`. */
  readonly leftByUser = new Emitter();
  /** What was last started here, unless that was a shell. */
  command: string[] | undefined;
  private whyEnded: string | null = null;
  /** Put off while a keeper that may hold this terminal does not answer. */
  private lateRevival: (() => void) | null = null;
  private typedAt: number | null = null;
  private readonly starts = new Queue();
  /** To run once the shell has made way for it. */
  private next: LaunchRequest | null = null;
  private handledExit: number | null = null;

  constructor(private readonly pane: TerminalPane) {}

  /** Why nothing runs here. A start that failed because its keeper stalled may have gone through since. */
  get ended(): string | null {
    return this.pane.pid === null ? this.whyEnded : null;
  }

  /** Tells the pane whether its keeper answers, and takes up a revival that had to wait for that. */
  followStall(): void {
    const { pane, lateRevival } = this;
    const { terminals } = pane.parts;
    const stall = lateRevival || terminals.get(pane.terminalId) ? terminals.stallOf(pane.terminalId) : null;
    if (stall === pane.state.stall) return;
    pane.tell(stall ? 'its keeper does not answer' : 'the wait for its keeper is over', { type: 'stalled', stall });
    if (stall || !lateRevival) return;
    this.lateRevival = null;
    lateRevival();
  }

  refuseIfStalled(): void {
    const { stall } = this.pane.state;
    if (stall) throw new CodemuxError('unavailable', stall);
  }

  /** Resolves once a start that is under way has finished, well or badly. */
  started(): Promise<void> {
    return this.starts.idle;
  }

  /** A failure to start stays in the pane, which says why and offers another try. */
  start(request: LaunchRequest): Promise<void> {
    return this.starts.run(() => this.launch(request));
  }

  /** As `start`, for a caller that has to learn of a failure. */
  async startOrThrow(request: LaunchRequest): Promise<void> {
    this.refuseIfStalled();
    await this.start(request);
    if (!request.command && this.pane.parts.launcher.hasCustomShell) await sleep(BAD_SHELL_EXITS_WITHIN_MS);
    this.assertRunning();
  }

  typed(data: string): void {
    this.typedAt = Date.now();
    const terminal = this.pane.ownTerminal;
    // A command that a pane was started with has no shell to `fg` it, so it would stay suspended for ever.
    if (terminal && !terminal.shell && SUSPEND_KEY.test(data)) void keepGoing(terminal.pid);
  }

  startShell(): Promise<void> {
    return this.start({ cwd: this.pane.cwd });
  }

  revive(autoResume: boolean, revivals: Revivals): void {
    const { pane } = this;
    const { terminal } = pane;
    const { resumable } = pane.resumption;
    if (terminal) {
      pane.collector.catchUp(terminal);
      if (terminal.exit) this.exited(terminal);
      else pane.resumption.catchUp();
    } else if (pane.parts.terminals.stallOf(pane.terminalId)) {
      this.lateRevival = () => this.revive(autoResume, revivals);
      this.followStall();
    } else {
      pane.collector.left(false, 'its terminal did not outlast the restart', 'The terminal ended');
      const canResume = resumable && resumable.omitted.length === 0 && isFolder(resumable.cwd);
      const request = autoResume && canResume ? resumable : { cwd: pane.cwd };
      void this.starts.run(() => revivals.inTurn(pane.workspaceId, () => this.launch(request)));
    }
    pane.publish();
  }

  /** `force` agrees to go on without what cannot be repeated. */
  async resume(force = false): Promise<void> {
    await this.started();
    this.refuseIfStalled();
    const [job] = await runningInPanes([this.pane]);
    const { id, ownTerminal: terminal } = this.pane;
    const { resumable } = this.pane.resumption;
    if (!resumable) throw new CodemuxError('refused', `${id} has no session to resume`);
    // The shell makes way for the agent, and would take its jobs with it.
    if (job)
      throw new CodemuxError(
        'refused',
        `resuming would end "${asTitle(job)}" in ${id}; end it first, or type the resume command yourself`,
      );
    if (!isFolder(resumable.cwd))
      throw new CodemuxError('not_found', `the session's folder, ${resumable.cwd}, is gone`);
    if (resumable.omitted.length > 0 && !force) {
      const omitted = omissionsOf(resumable).join(', ');
      throw new CodemuxError(
        'refused',
        `Resume cannot repeat ${omitted}, so the session may have more access than before; to go on, choose Resume anyway or add --force`,
      );
    }
    const shell = terminal && !terminal.exit ? refOf(terminal.pid) : null;
    if (!shell) return this.startOrThrow(resumable);
    this.next = resumable;
    await endProcesses([shell], 'SIGHUP');
    // So that a prompt which is sent next finds the agent starting.
    const patience = patienceOf(new AbortController().signal, SHELL_LEAVES_WITHIN_MS);
    await untilPane(
      this.pane,
      () => this.next === null,
      () => true,
      patience,
    );
    await this.started();
    this.assertRunning();
  }

  exited({ pid, shell, exit }: TerminalInfo): void {
    if (!exit || pid === this.handledExit) return;
    this.handledExit = pid;
    const { pane, next } = this;
    this.next = null;
    const clean = exit.code === 0 && !exit.signal;
    const how = exit.signal ? `was ended by signal ${exit.signal}` : `exited with code ${exit.code}`;
    const sinceTyped = Date.now() - (this.typedAt ?? -Infinity);
    const byUser = !exit.signal && (clean ? this.typedAt !== null : sinceTyped < TYPED_EXIT_MS);
    pane.collector.left(clean, `its process ${how}`);
    pane.monitors.clearFlag('its terminal ended');
    if (next) void this.start(next);
    else if (!shell) {
      if (!clean && !pane.state.result) pane.note = `The command ${how}.`;
      void this.startShell();
    } else if (byUser && pane.state.shown.status === 'idle') this.leftByUser.emit();
    else this.whyEnded = `The shell ${how}.`;
  }

  lost(): void {
    this.pane.collector.left(false, 'the terminal keeper stopped', 'The terminal ended');
    this.pane.monitors.clearFlag('its terminal ended');
    this.whyEnded = 'The process that held this terminal has stopped, and what ran here with it.';
  }

  private assertRunning(): void {
    if (this.ended)
      throw new CodemuxError('unavailable', `${this.pane.id} is open, but nothing runs in it: ${this.ended}`);
  }

  private async launch(request: LaunchRequest): Promise<void> {
    const { pane } = this;
    if (pane.closed || this.lateRevival || (pane.terminal && !pane.terminal.exit)) return;
    const cwd = [request.cwd, pane.workspaceFolder].find(isFolder) ?? homedir();
    try {
      const launch = await pane.parts.launcher.launch(pane, { ...request, cwd });
      this.typedAt = null;
      // The new process may get the pid of the last one.
      this.handledExit = null;
      this.command = request.command;
      pane.cwd = cwd;
      if (cwd !== request.cwd) pane.note = `${request.cwd} is gone, so this pane has started in ${cwd}.`;
      await pane.parts.terminals.start(pane.terminalId, launch, request.size);
      this.whyEnded = null;
    } catch (error) {
      this.whyEnded = messageOf(error);
    }
    pane.publish();
  }
}
