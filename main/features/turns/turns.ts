// Answers questions about the recorded turns, for the other features and for the methods.
import { CodemuxError } from '../../../protocol/errors';
import type { BusEntry } from '../../../protocol/status';
import type { Snapshot, SnapshotPair, Snapshots } from '../../git/snapshots';
import { Emitter } from '../../system/emitter';
import type { TurnLog, TurnLogs, TurnRecord } from './log';
import { NO_REPOSITORY, type Recorder } from './recorder';
import type { Turn, TurnsService } from './service';
import { checkoutOf, outsideAgentsIn, panesSharing, worksIn } from './sharing';

interface Parts {
  logs: TurnLogs;
  recorder: Recorder;
  snapshots: Snapshots;
  folderOf(workspaceId: string): string | undefined;
  elsewhere(): BusEntry[];
}

export class Turns implements TurnsService {
  readonly ended = new Emitter<Turn>();

  constructor(private readonly parts: Parts) {
    parts.recorder.completed.on(({ log, record }) => this.ended.emit(this.turnOf(log, record)));
  }

  of(workspaceId: string): Turn[] {
    const log = this.parts.logs.of(workspaceId);
    return log.turns.map((record) => this.turnOf(log, record));
  }

  settled(workspaceId: string): Promise<void> {
    return this.parts.recorder.settled(this.parts.logs.of(workspaceId));
  }

  async settledIn(folder: string): Promise<void> {
    const { logs, recorder } = this.parts;
    const checkout = checkoutOf(folder);
    const due = logs.loaded().filter(({ turns }) => turns.some((one) => !one.complete && worksIn(one, checkout)));
    await Promise.all(due.map((log) => recorder.settled(log)));
  }

  async pairOf(workspaceId: string, number: number): Promise<SnapshotPair> {
    await this.settled(workspaceId);
    const log = this.parts.logs.of(workspaceId);
    const record = log.turns.find(({ turn }) => turn === number);
    if (!record) {
      const what =
        number <= log.content.count
          ? `turn ${number} of ${workspaceId} has expired`
          : `${workspaceId} has no turn ${number}`;
      throw new CodemuxError('not_found', what, { cli: `see codemux turns ${workspaceId}` });
    }
    const { start, end, skipped, problem, folder } = record;
    if (start && end) return { start, end, skipped };
    const before = !problem && log.startOf(record);
    const now = before && (await this.parts.snapshots.take(folder));
    if (!before || !now) throw new CodemuxError('not_found', `turn ${number} has no diff: ${problem ?? NO_REPOSITORY}`);
    return this.parts.snapshots.pair(before, now);
  }

  agentsWorkingIn(folder: string): string[] {
    const running = this.records().filter(({ complete }) => !complete);
    const elsewhere = this.parts.elsewhere();
    if (running.length + elsewhere.length === 0) return [];
    const checkout = checkoutOf(folder);
    const panes = running.flatMap((record) => (worksIn(record, checkout) ? record.pane_id : []));
    return [...new Set([...panes, ...outsideAgentsIn(checkout, elsewhere)])];
  }

  isAgentWorkingIn(folder: string): boolean {
    return this.agentsWorkingIn(folder).length > 0;
  }

  lastSeen(workspaceId: string): Snapshot | null {
    const { seen } = this.parts.logs.of(workspaceId).content;
    return seen && { ...seen, exact: seen.tree, skipped: [] };
  }

  async markSeen(workspaceId: string, tree: string): Promise<void> {
    const folder = this.parts.folderOf(workspaceId);
    if (!folder) return;
    const log = this.parts.logs.of(workspaceId);
    log.content.seen = { root: checkoutOf(folder), tree };
    log.save();
  }

  private records(): TurnRecord[] {
    return this.parts.logs.loaded().flatMap(({ turns }) => turns);
  }

  private turnOf({ workspaceId }: TurnLog, record: TurnRecord): Turn {
    const { folder, cwd, announced, session, hidden, complete, ...fields } = record;
    if (complete) return { ...fields, workspace_id: workspaceId };
    const shared_with = [...new Set([...fields.shared_with, ...panesSharing(record, this.records())])];
    return { ...fields, workspace_id: workspaceId, shared_with, ended_at: null, outcome: null, start: null, end: null };
  }
}
