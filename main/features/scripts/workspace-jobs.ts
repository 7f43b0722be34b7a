import { Queue } from '../../system/queue';

/** Runs each workspace's jobs one after another, so that two requests at once start a command only once. */
export class WorkspaceJobs {
  private readonly queues = new Map<string, { queue: Queue; waiting: number }>();

  /** `afterLast` is called once a workspace has no more jobs. */
  constructor(private readonly afterLast: (workspaceId: string) => void) {}

  isBusy(workspaceId: string): boolean {
    return this.queues.has(workspaceId);
  }

  run<Outcome>(workspaceId: string, job: () => Promise<Outcome>): Promise<Outcome> {
    const entry = this.queues.get(workspaceId) ?? { queue: new Queue(), waiting: 0 };
    this.queues.set(workspaceId, entry);
    entry.waiting++;
    return entry.queue.run(job).finally(() => {
      if (--entry.waiting > 0) return;
      this.queues.delete(workspaceId);
      this.afterLast(workspaceId);
    });
  }
}
