// A pane's manual monitoring flag (`codemux monitor start`), and the Stop button of its monitoring bar.
import { parseCaller } from '../../protocol/caller';
import { CodemuxError } from '../../protocol/errors';
import { monitorRequestsIn } from '../../protocol/monitor-request';
import type { MonitorState } from '../../protocol/status';
import { asDetail, asTitle } from '../../protocol/text';
import { describe } from '../status/describe';
import type { Signal } from '../status/signal';
import { monitorsOf } from '../status/state';
import { ClockWatch } from '../system/clock';
import {
  argvOf,
  descendantsOf,
  endProcesses,
  isAlive,
  isSameProcess,
  type ProcessInfo,
  type ProcessRef,
  refOf,
  refreshProcesses,
} from '../system/processes';
import type { Tracker } from './evidence/tracker';
import { runsCommand } from './task-process';

const DEFAULT_REASON = 'watching something';

/** What Stop can end. Each kind of pane supplies its own. */
export interface StopTargets {
  /** The pane's descendants, except the agent and the processes that it runs under. */
  endable(): ProcessInfo[];
  /** A task's process, where that is known. */
  processOf?(taskId: string): ProcessRef | undefined;
  /** Asks the agent to end a task, and tells whether it did. */
  stopTask?(taskId: string): Promise<boolean>;
  /** Sends Ctrl+C to a foreground command that is not an agent, and tells whether there was such a command. */
  interruptPlainCommand?(): boolean;
}

/** What the monitors need from their pane. */
interface MonitorHost {
  paneId: string;
  tracker: Pick<Tracker, 'state' | 'evidence' | 'update'>;
  /** Whether a command with this caller ran in the pane. */
  isOwnCaller(caller: ReturnType<typeof parseCaller>): boolean;
  tell(why: string, signal: Signal): void;
  setNote(note: string | null): void;
}

export class Monitors {
  private printedAt = Date.now();
  private readonly clock = new ClockWatch();

  constructor(
    private readonly targets: StopTargets,
    private readonly host: MonitorHost,
  ) {}

  private get flagProcesses() {
    return this.host.tracker.evidence.flagProcesses;
  }

  state(): MonitorState {
    const { monitoring } = describe(this.host.tracker.state);
    const { manual = false, reason = null } = monitoring ?? {};
    return { pane_id: this.host.paneId, monitoring: monitoring !== null, manual, reason };
  }

  setFlag(reason: string | undefined, pid?: number): void {
    if (this.host.tracker.state.flagRefused) {
      throw new CodemuxError(
        'refused',
        'the user has stopped monitoring in this pane; do not start it again until they ask',
      );
    }
    const process = pid ? refOf(pid) : null;
    if (pid && !process) throw new CodemuxError('not_found', `no process has the id ${pid}; give one that is running`);
    const shown = asDetail(reason ?? '') || DEFAULT_REASON;
    this.host.tracker.update({ flagProcesses: process ? [...this.flagProcesses, { process, reason: shown }] : [] });
    this.host.tell('codemux monitor start', { type: 'flagSet', reason: shown });
  }

  clearFlag(why: string): void {
    this.host.tracker.update({ flagProcesses: [] });
    this.host.tell(why, { type: 'flagCleared' });
  }

  /** Stops following this process. The flag ends with the last process that it follows. */
  release(pid: number): void {
    if (!this.flagProcesses.some(({ process }) => process.pid === pid)) return;
    this.host.tracker.update({ flagProcesses: this.flagProcesses.filter(({ process }) => process.pid !== pid) });
    const reason = this.flagProcesses.at(-1)?.reason;
    this.host.tell('the monitored process ended', reason ? { type: 'flagSet', reason } : { type: 'flagCleared' });
  }

  poll(): void {
    for (const { process } of this.flagProcesses) if (!isAlive(process)) this.release(process.pid);
  }

  /**
   * Applies the monitoring requests found in a command's output. In a sandbox `codemux monitor` cannot reach the app,
   * so it prints its request instead.
   */
  applyPrintedRequests(output: string): void {
    this.printedAt += Math.min(0, this.clock.takeJump());
    for (const { action, caller, at, reason } of monitorRequestsIn(output)) {
      if (!this.host.isOwnCaller(parseCaller(caller)) || at <= this.printedAt || at > Date.now()) continue;
      this.printedAt = at;
      if (action === 'stop') this.clearFlag('codemux monitor stop');
      else if (!this.host.tracker.state.flagRefused) this.setFlag(reason);
    }
  }

  /**
   * Clears Monitoring at once, and then ends the processes that it can identify for certain. If any may be left, the
   * pane gets a note.
   */
  async stop(): Promise<void> {
    const { host, targets, flagProcesses } = this;
    const { flag } = host.tracker.state;
    const tasks = monitorsOf(host.tracker.state);
    if (!flag && tasks.length === 0) return;
    this.host.tracker.update({ flagProcesses: [] });
    host.setNote(null);
    host.tell('you pressed Stop', { type: 'monitorsStopped' });

    const stopped = await Promise.all(tasks.map(({ id }) => targets.stopTask?.(id)));
    const remaining = tasks.filter((_, index) => !stopped[index]);
    await refreshProcesses();
    const candidates = targets.endable();
    const watches = remaining.map(({ id, description, command }) => {
      // A background job's process is already known, even if it descends from a daemon and not from the pane.
      const job = targets.processOf?.(id);
      const runsIt = ({ pid }: ProcessRef) => command !== null && runsCommand(argvOf(pid), command);
      return { description, roots: job ? [job].filter(isAlive) : candidates.filter(runsIt) };
    });
    const flagged = flagProcesses.map(({ process, reason }) => ({
      description: reason,
      roots: candidates.filter((candidate) => isSameProcess(candidate, process)),
    }));
    const flagEndedWithTasks = flagProcesses.length > 0 && !flagProcesses.some(({ process }) => isAlive(process));
    if (flagged.some(({ roots }) => roots.length > 0)) watches.push(...flagged);
    else if (flag && !flagEndedWithTasks && !targets.interruptPlainCommand?.())
      watches.push({ description: flag.reason, roots: [] });

    const maybeRunning = await Promise.all(
      watches.map(async ({ description, roots }) => {
        const survivors = await endProcesses(roots.flatMap((root) => [root, ...descendantsOf(root.pid)]));
        return roots.length === 0 || survivors.length > 0 ? [`“${asTitle(description)}”`] : [];
      }),
    );
    const named = maybeRunning.flat().join(', ');
    if (named)
      host.setNote(
        `Monitoring is off, but ${named} may still be running: Codemux could not tell which process to end.`,
      );
  }
}
