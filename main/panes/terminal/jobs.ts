// Background commands whose end no hook will tell, followed through the process tree.
import { asDetail } from '../../../protocol/text';
import type { Job } from '../../agents/shared/adapter';
import {
  argvOf,
  descendantsOf,
  environmentOf,
  isAlive,
  type ProcessInfo,
  type ProcessRef,
} from '../../system/processes';
import type { Tracker } from '../evidence/tracker';
import { runsCommand } from '../task-process';

function isProcessOf({ pid: wanted, command, env = {} }: Job, { pid }: ProcessInfo): boolean {
  if (wanted) return pid === wanted;
  if (!runsCommand(argvOf(pid), command)) return false;
  const found = environmentOf(pid);
  return Object.entries(env).every(([name, value]) => (found[name] ?? value) === value);
}

export class Jobs {
  private readonly processes = new Map<string, ProcessRef>();

  constructor(private readonly tracker: Tracker) {}

  /** Those that still run under `host`, the process that runs the agent's commands, become the pane's monitors. */
  follow(jobs: Job[], host: number | undefined): void {
    const tree = host && jobs.length > 0 ? descendantsOf(host) : [];
    for (const job of jobs) {
      const taken = [...this.processes.values()].flatMap((root) => [root, ...descendantsOf(root.pid, tree)]);
      const process = tree.find((found) => !taken.some(({ pid }) => pid === found.pid) && isProcessOf(job, found));
      if (!process) continue;
      const { id, command } = job;
      this.processes.set(id, { pid: process.pid, started: process.started });
      const task = { id, role: 'monitor' as const, description: asDetail(job.description || command), command };
      this.tracker.dispatch(Date.now(), 'a command went on in the background', { type: 'taskStarted', task });
    }
  }

  processOf(taskId: string): ProcessRef | undefined {
    return this.processes.get(taskId);
  }

  poll(): void {
    for (const [id, process] of this.processes) {
      if (isAlive(process)) continue;
      this.processes.delete(id);
      this.tracker.dispatch(Date.now(), 'the background command ended', { type: 'taskEnded', id });
    }
  }
}
