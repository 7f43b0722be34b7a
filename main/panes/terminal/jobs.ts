// Follows background commands through the process tree, for agents that send no hook when one ends.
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
  constructor(private readonly tracker: Tracker) {}

  /** Jobs that still run become the pane's monitors. `host` is the process that runs the agent's commands. */
  follow(jobs: Job[], host: number | undefined): void {
    for (const job of jobs) {
      const ancestor = job.host ?? host;
      const tree = ancestor ? descendantsOf(ancestor) : [];
      const taken = this.followed.flatMap(({ process: root }) => [root, ...descendantsOf(root.pid, tree)]);
      const process = tree.find((found) => !taken.some(({ pid }) => pid === found.pid) && isProcessOf(job, found));
      if (!process) continue;
      const { id, command } = job;
      const found = { id, process: { pid: process.pid, started: process.started } };
      this.tracker.update({ taskProcesses: [...this.followedWithout(id), found] });
      const task = { id, role: 'monitor' as const, description: asDetail(job.description || command), command };
      this.tracker.dispatch(this.tracker.now(), 'a command went on in the background', { type: 'taskStarted', task });
    }
  }

  processOf(taskId: string): ProcessRef | undefined {
    return this.followed.find(({ id }) => id === taskId)?.process;
  }

  poll(): void {
    for (const { id, process } of this.followed) {
      if (isAlive(process)) continue;
      this.tracker.update({ taskProcesses: this.followedWithout(id) });
      this.tracker.dispatch(this.tracker.now(), 'the background command ended', { type: 'taskEnded', id });
    }
  }

  private get followed() {
    return this.tracker.evidence.taskProcesses;
  }

  private followedWithout(taskId: string) {
    return this.followed.filter(({ id }) => id !== taskId);
  }
}
