// Which process runs in a pane's terminal, and what follows when it ends.
import { homedir } from 'node:os';
import { CodemuxError, messageOf } from '../../protocol/errors';
import { Emitter } from '../system/emitter';
import { endProcesses, refOf } from '../system/processes';
import { Queue } from '../system/queue';
import type { TerminalInfo } from '../terminals/types';
import { isFolder } from '../workspaces/folders';
import type { LaunchRequest } from './launcher';
import type { Pane } from './pane';

/** A shell that exits this soon after a keystroke was told to. */
const TYPED_EXIT_MS = 2000;

export class Runner {
  /** The user has left the pane's shell, as with `exit`. */
  readonly leftByUser = new Emitter();
  /** Why nothing runs here. */
  ended: string | null = null;
  typedAt: number | null = null;
  private readonly starts = new Queue();
  /** To run once the shell has made way for it. */
  private next: LaunchRequest | null = null;
  private handledExit: number | null = null;

  constructor(private readonly pane: Pane) {}

  /** Resolves once a start that is under way has finished, well or badly. */
  started(): Promise<void> {
    return this.starts.idle;
  }

  /** A failure to start stays in the pane, which says why and offers another try. */
  start(request: LaunchRequest): Promise<void> {
    return this.starts.run(() => this.launch(request));
  }

  startShell(): Promise<void> {
    return this.start({ cwd: this.pane.cwd });
  }

  /** Takes up a pane from an earlier run of the app. */
  revive(autoResume: boolean): void {
    const { pane } = this;
    const { terminal, resumable } = pane;
    if (terminal) {
      pane.witness.catchUp(terminal);
      if (terminal.exit) this.exited(terminal);
    } else {
      pane.witness.left(false, 'its terminal did not outlast the restart');
      void (autoResume && resumable && isFolder(resumable.cwd) ? this.start(resumable) : this.startShell());
    }
    pane.publish();
  }

  async resume(): Promise<void> {
    await this.started();
    const { id, resumable, terminal, busy } = this.pane;
    if (!resumable) throw new CodemuxError('refused', `${id} has no session to resume`);
    if (busy) throw new CodemuxError('refused', `something is running in ${id}; end it first`);
    if (!isFolder(resumable.cwd))
      throw new CodemuxError('not_found', `the session's folder, ${resumable.cwd}, is gone`);
    const shell = terminal && !terminal.exit ? refOf(terminal.pid) : null;
    if (!shell) return this.start(resumable);
    this.next = resumable;
    await endProcesses([shell], 'SIGHUP');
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
    pane.witness.left(clean, `its process ${how}`);
    pane.monitors.clearFlag();
    if (next) void this.start(next);
    else if (!shell) {
      if (!clean && !pane.state.result) pane.note = `The command ${how}.`;
      void this.startShell();
    } else if (byUser && pane.state.shown.status === 'idle') this.leftByUser.emit();
    else this.ended = `The shell ${how}.`;
  }

  lost(): void {
    this.pane.witness.left(false, 'the terminal keeper stopped');
    this.pane.monitors.clearFlag();
    this.ended = 'The process that held this terminal has stopped, and what ran here with it.';
  }

  private async launch(request: LaunchRequest): Promise<void> {
    const { pane } = this;
    if (pane.closed || (pane.terminal && !pane.terminal.exit)) return;
    const cwd = [request.cwd, pane.workspaceFolder].find(isFolder) ?? homedir();
    try {
      const launch = await pane.parts.launcher.launch(pane, { ...request, cwd });
      this.typedAt = null;
      pane.cwd = cwd;
      await pane.parts.terminals.start(pane.terminalId, launch);
      this.ended = null;
    } catch (error) {
      this.ended = messageOf(error);
    }
    pane.publish();
  }
}
