// Deletes old turns, and then the objects that only they needed.
import { messageOf } from '../../../protocol/errors';
import type { Snapshots } from '../../git/snapshots';
import type { TurnLog, TurnLogs } from './log';

const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;
const GIB = 1024 ** 3;

const RETENTION = { ms: 14 * DAY_MS, turns: 200, repositoryBytes: GIB, totalBytes: 4 * GIB };

/** How long after each cause a clean-up runs. A deleted workspace's last trees are kept for an hour like any other. */
const DELAYS_MS = { growth: MINUTE_MS / 6, start: MINUTE_MS, deletion: 61 * MINUTE_MS, turn: DAY_MS };

interface Parts {
  logs: TurnLogs;
  snapshots: Snapshots;
  /** Whether the workspace is open or can be reopened. */
  exists(workspaceId: string): boolean;
}

export class Expiry {
  private next: { timer: NodeJS.Timeout; at: number } | null = null;

  constructor(
    private readonly parts: Parts,
    private readonly retention = RETENTION,
  ) {}

  expireOld(log: TurnLog): void {
    const { ms, turns } = this.retention;
    const excess = log.turns.length - turns;
    log.expire(({ started_at, ended_at }, index) => index < excess || Date.now() - (ended_at ?? started_at) > ms);
  }

  schedule(cause: keyof typeof DELAYS_MS): void {
    const at = Date.now() + DELAYS_MS[cause];
    if (this.next && this.next.at <= at) return;
    this.stop();
    const run = () => {
      this.next = null;
      this.cleanUp().catch((error) => console.error(`Could not clean up snapshots: ${messageOf(error)}`));
    };
    this.next = { at, timer: setTimeout(run, DELAYS_MS[cause]).unref() };
  }

  stop(): void {
    clearTimeout(this.next?.timer);
    this.next = null;
  }

  async cleanUp(): Promise<void> {
    const { logs, snapshots, exists } = this.parts;
    for (const log of logs.all()) {
      if (exists(log.workspaceId)) this.expireOld(log);
      else logs.remove(log.workspaceId);
    }
    if (logs.loaded().some(({ turns }) => turns.length > 0)) this.schedule('turn');
    let crowded = this.treesOverLimit(await snapshots.cleanUp());
    while (crowded.size > 0) {
      crowded = this.treesOverLimit(await snapshots.cleanUp({ isShortOfRoom: true }));
      if (!this.expireOlderHalf(crowded)) return;
    }
  }

  private treesOverLimit(stores: { trees: string[]; bytes: number }[]): Set<string> {
    const isAllOver = stores.reduce((sum, { bytes }) => sum + bytes, 0) > this.retention.totalBytes;
    return new Set(
      stores.flatMap(({ trees, bytes }) => (isAllOver || bytes > this.retention.repositoryBytes ? trees : [])),
    );
  }

  /** Of the turns that end in one of these trees. A workspace's last turn stays. Gives whether any has expired. */
  private expireOlderHalf(trees: Set<string>): boolean {
    const logs = this.parts.logs.loaded();
    const turns = logs
      .flatMap((log) => log.turns.slice(0, -1))
      .filter(({ complete, end }) => complete && end && trees.has(end.exact));
    const older = new Set(turns.sort((a, b) => a.started_at - b.started_at).slice(0, Math.ceil(turns.length / 2)));
    for (const log of logs) log.expire((record) => older.has(record));
    return older.size > 0;
  }
}
