// Follows each turn from its start to its diff. A change is saved at once, and its snapshot follows without anyone
// waiting for it. So after a crash the saved turns say which snapshots are still due.
import { messageOf } from '../../../protocol/errors';
import type { SkippedPath, TurnListing } from '../../../protocol/turns';
import { withoutUndoNote } from '../../../protocol/undo-wording';
import type { DatedSnapshot, Snapshots } from '../../git/snapshots';
import type { TurnSource } from '../../panes/turn-feed';
import type { Ending } from '../../status/state';
import type { TurnChange, TurnStart } from '../../status/turn-changes';
import { Emitter } from '../../system/emitter';
import { Queue } from '../../system/queue';
import { baseBranchOf } from '../../workspaces/base-branch';
import type { TurnLog, TurnLogs, TurnRecord } from './log';
import { countChanges } from './patch';
import { panesSharing } from './sharing';

const MAX_PROMPT_CHARS = 4000;
const MAX_SKIPPED = 100;
const MAX_IGNORED = 20;
/** A snapshot that was taken for a prompt stands for the start of a turn that begins within this time. */
const PREPARED_FOR_MS = 2000;

const OUTCOMES: Record<Ending['outcome'], TurnListing['outcome']> = {
  ...{ finished: 'finished', failed: 'failed' },
  ...{ aborted: 'interrupted', withdrawn: 'interrupted' },
};

export const NO_REPOSITORY = 'its folder is not in a git repository, so its files were not recorded';

function cut(sent: string): string {
  const prompt = withoutUndoNote(sent);
  if (prompt.length <= MAX_PROMPT_CHARS) return prompt;
  return `${prompt.slice(0, MAX_PROMPT_CHARS - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** `all` has the ignored paths last. */
export function listSkipped(all: SkippedPath[]): Pick<TurnListing, 'skipped' | 'more_skipped'> {
  const others = all.filter(({ reason }) => reason !== 'ignored').length;
  const skipped = all.slice(0, Math.min(MAX_SKIPPED, others + MAX_IGNORED));
  return { skipped, more_skipped: all.length - skipped.length };
}

/** A title or a report can say "working" for a dialog or a menu. That was no turn, unless it changed a file. */
const wasNoTurn = ({ announced, outcome, start, end }: TurnRecord): boolean =>
  !announced && outcome !== 'finished' && outcome !== 'failed' && start?.exact === end?.exact;

const lastTurnOf = ({ turns }: TurnLog, pane: TurnSource) => turns.findLast(({ pane_id }) => pane_id === pane.id);

/** The turns that are under way, of the agents that their panes show. */
export const runningIn = ({ turns }: TurnLog): TurnRecord[] =>
  turns.filter(({ ended_at, hidden }) => ended_at === null && !hidden);

const openTurnOf = (log: TurnLog, pane: TurnSource) => runningIn(log).find(({ pane_id }) => pane_id === pane.id);

function markShared(record: TurnRecord, others: string[]): void {
  record.shared_with = [...new Set([...record.shared_with, ...others])];
}

interface Parts {
  logs: TurnLogs;
  snapshots: Snapshots;
  folderOf(workspaceId: string): string | undefined;
  /** Those who work in the folder's checkout now, and have no turns of their own here. */
  othersIn(folder: string): string[];
}

export class Recorder {
  readonly completed = new Emitter<{ log: TurnLog; record: TurnRecord }>();
  private readonly queues = new WeakMap<TurnLog, Queue>();
  /** The prompt that Codemux has last given to each pane, and when it had recorded the files for that prompt. */
  private readonly given = new WeakMap<TurnSource, { prompt: string; at: number }>();
  private isStopped = false;

  constructor(private readonly parts: Parts) {}

  /** Takes the snapshots that an earlier run of the app still owed. */
  resume(log: TurnLog): void {
    for (const record of log.turns.filter(({ complete }) => !complete)) {
      const lacksStart = !log.startOf(record) && !record.problem;
      if (lacksStart) this.enqueue(log, record, () => this.takeStart(log, record, false));
      if (record.ended_at !== null) this.complete(log, record);
      record.late ||= lacksStart || record.ended_at !== null;
    }
  }

  apply(pane: TurnSource, change: TurnChange, isReplayed: boolean): void {
    const log = this.parts.logs.of(pane.workspaceId);
    const last = lastTurnOf(log, pane);
    const open = openTurnOf(log, pane);
    const late = isReplayed || change.isGuess;
    if (change.type === 'started') {
      if (open) this.end(log, open, change.at, null, true);
      this.start(log, pane, change, late);
    } else if (change.type === 'hidden' && open) {
      Object.assign(open, { session: change.session, hidden: true });
      log.save();
    } else if (change.type === 'shown') {
      const own = log.turns.find((one) => one.hidden && one.pane_id === pane.id && one.session === change.session);
      if (own) {
        // The window's title may have started a turn just before its agent was recognized.
        if (open) this.end(log, open, change.at, null, true);
        own.hidden = false;
        log.save();
      } else if (!open) this.start(log, pane, change, late);
    } else if (change.type === 'ended' && open) {
      this.end(log, open, change.at, change.ending, late);
    } else if (change.type === 'continued' && open) {
      const earlier = open.announced && open.prompt !== cut(change.prompt ?? '') ? open.prompt : null;
      if (change.prompt) open.prompt = cut(earlier ? `${earlier}\n\n${change.prompt}` : change.prompt);
      open.announced ||= !change.isGuess;
      open.late ||= change.isGuess;
      log.save();
    } else if (change.type === 'said' && last && !open) {
      last.last_words = change.text;
      log.save();
    }
  }

  end(log: TurnLog, record: TurnRecord, at: number, ending: Ending | null, late: boolean): void {
    record.ended_at = Math.max(at, record.started_at);
    record.outcome = ending && OUTCOMES[ending.outcome];
    record.last_words = ending?.text ?? null;
    record.late ||= late;
    this.markOthers(record);
    record.hidden &&= false;
    log.save();
    this.complete(log, record);
  }

  /** Records the files ahead of a turn, so that they are known even if the agent is faster than its start snapshot. */
  async prepare(pane: TurnSource, prompt?: string): Promise<void> {
    const log = this.parts.logs.of(pane.workspaceId);
    const folder = this.parts.folderOf(pane.workspaceId);
    const last = lastTurnOf(log, pane);
    if (openTurnOf(log, pane) || !folder) return this.settled(log);
    await this.queueOf(log).run(async () => {
      const at = Date.now();
      // If it fails, so will the start snapshot, and the turn then gives the cause.
      const snapshot = await this.parts.snapshots.take(folder).catch(() => null);
      if (snapshot && !this.isStopped) log.saveLatest({ ...snapshot, at });
      // A slow snapshot is not waited for, so the turn may have begun.
      if (prompt && lastTurnOf(log, pane) === last) this.given.set(pane, { prompt, at: Date.now() });
    });
  }

  /** Notes who works in the turn's checkout now, and has no turn of their own that would tell so later. */
  markOthers(record: TurnRecord): void {
    const all = this.parts.logs.loaded().flatMap(({ turns }) => turns);
    const hasTurn = (id: string) =>
      id === record.pane_id || all.some(({ hidden, session }) => hidden && session === id);
    const others = this.parts.othersIn(record.folder).filter((id) => !hasTurn(id));
    markShared(record, others);
  }

  settled(log: TurnLog): Promise<void> {
    return this.queueOf(log).idle;
  }

  /** The snapshots that are due stay due, for the next run of the app. */
  stop(): void {
    this.isStopped = true;
  }

  private start(log: TurnLog, pane: TurnSource, change: TurnStart, late: boolean): void {
    const folder = this.parts.folderOf(pane.workspaceId);
    if (!folder) return;
    const { at, agent, isAnnounced, isFirstPrompt } = change;
    const given = this.given.get(pane);
    this.given.delete(pane);
    // A task's agent takes a while to start, but nobody has had a reason to edit its files meanwhile.
    const isPrepared = !!given && (isFirstPrompt || at - given.at < PREPARED_FOR_MS);
    const prompt = change.prompt ?? (isPrepared ? given.prompt : null);
    const record: TurnRecord = {
      ...{ turn: ++log.content.count, pane_id: pane.id, agent, prompt: cut(prompt ?? '') || null },
      ...{ started_at: at, ended_at: null, files: 0, added: 0, removed: 0, outcome: null, late },
      ...{ shared_with: [], skipped: [], more_skipped: 0, problem: null, last_words: null },
      ...{ folder, cwd: pane.cwd, announced: isAnnounced, complete: false, start: null, end: null },
    };
    this.markOthers(record);
    log.turns.push(record);
    log.save();
    this.enqueue(log, record, () => this.takeStart(log, record, isPrepared));
  }

  private async snapshotAt(log: TurnLog, record: TurnRecord, at: number, isPrepared = false): Promise<DatedSnapshot> {
    const found = await this.parts.snapshots.takeAsOf(record.folder, { at, earlier: log.latest, isPrepared });
    if (!found) throw new Error(NO_REPOSITORY);
    record.late ||= found.isUncertain;
    return found.snapshot;
  }

  private async takeStart(log: TurnLog, record: TurnRecord, isPrepared: boolean): Promise<void> {
    const start = await this.snapshotAt(log, record, record.started_at, isPrepared);
    log.saveLatest(start, record);
    // Commits that the branch had before may be anyone's, so the user's first look must then start from the base.
    if (record.turn === 1 && !(await this.hasOwnCommits(start.root)))
      log.content.seen ??= { root: start.root, tree: start.tree };
    log.save();
  }

  private async hasOwnCommits(root: string): Promise<boolean> {
    const repository = await this.parts.snapshots.repository(root);
    const base = repository && (await baseBranchOf(repository));
    return !!base && base.ahead > 0;
  }

  private complete(log: TurnLog, record: TurnRecord): void {
    let latest: DatedSnapshot | undefined;
    this.enqueue(log, record, async () => {
      const start = log.startOf(record);
      if (!start || record.ended_at === null) return;
      const { snapshots } = this.parts;
      const end = await this.snapshotAt(log, record, record.ended_at);
      if (end.root !== start.root) throw new Error(`its folder moved from the repository ${start.root} to ${end.root}`);
      const pair = await snapshots.pair(start, end);
      Object.assign(record, await countChanges(snapshots, end.root, pair), listSkipped(pair.skipped));
      [record.start, record.end, latest] = [{ tree: pair.start.tree, exact: pair.start.exact }, pair.end, end];
    });
    this.enqueue(log, record, () => {
      const all = this.parts.logs.loaded().flatMap(({ turns }) => turns);
      markShared(record, panesSharing(record, all));
      record.complete = true;
      if (wasNoTurn(record)) {
        log.content.turns = log.turns.filter((other) => other !== record);
        if (log.content.count === record.turn) log.content.count--;
      }
      log.save();
      log.saveLatest(latest ?? log.latest);
      this.completed.emit({ log, record });
    });
  }

  private enqueue(log: TurnLog, record: TurnRecord, job: () => Promise<void> | void): void {
    void this.queueOf(log).run(async () => {
      try {
        if (!this.isStopped) await job();
      } catch (error) {
        if (this.isStopped) return;
        record.problem ??= messageOf(error);
        log.save();
      }
    });
  }

  private queueOf(log: TurnLog): Queue {
    const queue = this.queues.get(log) ?? new Queue();
    this.queues.set(log, queue);
    return queue;
  }
}
