// Keeps each workspace's conflicts current. A repository is compared again only after its files or its refs have changed.
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { ConflictsByWorkspace } from '../../../protocol/conflicts';
import type { Snapshots } from '../../git/snapshots';
import { Emitter } from '../../system/emitter';
import { isFolder } from '../../system/files';
import { Queue } from '../../system/queue';
import { baseCandidates } from '../../workspaces/base-branch';
import { Refs } from '../../workspaces/worktrees/refs';
import { Comparison, type Member } from './comparison';
import type { Merger } from './merge';
import { watchRefs } from './ref-watch';
import { Work } from './work';

const DEBOUNCE_MS = 200;
/** A pause follows each round, so that busy agents cannot keep a CPU core on this. */
const PAUSE_FACTOR = 4;
const MAX_PAUSE_MS = 15_000;

/** A workspace in a repository that is not in the middle of a merge or a rebase. */
export interface Candidate {
  id: string;
  path: string;
  taskId: string | undefined;
  /** Differs whenever its files, its commit or its branch may have changed. */
  stamp: string;
}

interface Parts {
  snapshots: Snapshots;
  merger: Merger;
  /** Whether git can merge in memory. It is asked only when there is something to compare. */
  canMerge(): Promise<boolean>;
  onFailure(folder: string, error: unknown): void;
}

interface Followed {
  comparison: Comparison;
  stopWatching(): void;
  conflicts: ConflictsByWorkspace;
}

export class Conflicts {
  readonly changed = new Emitter();
  latest: ConflictsByWorkspace = {};
  private candidates: Candidate[] = [];
  /** The workspaces as the last round read them. */
  private readonly known = new Map<string, Candidate & { work: Work | null }>();
  /** By their common git folders. */
  private readonly repositories = new Map<string, Followed>();
  private readonly staleRepositories = new Set<string>();
  private readonly rounds = new Queue();
  private isDue = false;
  private isRunning = false;

  constructor(private readonly parts: Parts) {
    parts.snapshots.keep(() => [...this.known.values()].flatMap(({ work }) => work?.tree ?? []));
  }

  /** Compares these workspaces and no others. */
  follow(candidates: Candidate[]): void {
    const sorted = candidates.toSorted((a, b) => a.id.localeCompare(b.id, 'en', { numeric: true }));
    if (isDeepStrictEqual(sorted, this.candidates)) return;
    this.candidates = sorted;
    void this.compareSoon();
  }

  close(): void {
    this.candidates = [];
    for (const { stopWatching } of this.repositories.values()) stopWatching();
  }

  private async compareSoon(): Promise<void> {
    this.isDue = true;
    if (this.isRunning) return;
    this.isRunning = true;
    for (let pauseMs = DEBOUNCE_MS; ; ) {
      await sleep(pauseMs, null, { ref: false });
      if (!this.isDue) break;
      this.isDue = false;
      const began = performance.now();
      await this.compare();
      pauseMs = Math.min(DEBOUNCE_MS + (performance.now() - began) * PAUSE_FACTOR, MAX_PAUSE_MS);
    }
    this.isRunning = false;
  }

  /** Resolves, and never rejects, after a round that began after this call. */
  compare(): Promise<void> {
    return this.rounds.run(() => this.round());
  }

  private async round(): Promise<void> {
    await this.readChanged();
    const stale = [...this.staleRepositories];
    this.staleRepositories.clear();
    for (const commonFolder of stale) {
      await this.compareIn(commonFolder).catch((error) => this.parts.onFailure(commonFolder, error));
      const latest = Object.assign({}, ...[...this.repositories.values()].map(({ conflicts }) => conflicts));
      if (isDeepStrictEqual(latest, this.latest)) continue;
      this.latest = latest;
      this.changed.emit();
    }
  }

  private async readChanged(): Promise<void> {
    const markStale = (work: Work | null) => work && this.staleRepositories.add(work.repository.folders.commonFolder);
    const { candidates } = this;
    const stamps = new Map(candidates.map(({ id, stamp }) => [id, stamp]));
    for (const [id, { stamp, work }] of this.known) {
      if (stamps.get(id) === stamp) continue;
      this.known.delete(id);
      markStale(work);
    }
    for (const candidate of candidates.filter(({ id }) => !this.known.has(id))) {
      // The card already says when git cannot read a folder.
      const work = await Work.read(this.parts.snapshots, candidate.path).catch(() => null);
      this.known.set(candidate.id, { ...candidate, work });
      markStale(work);
    }
  }

  private membersOf(commonFolder: string): Member[] {
    const byCheckout = new Map<string, Member>();
    for (const { id, taskId } of this.candidates) {
      const work = this.known.get(id)?.work;
      if (work?.repository.folders.commonFolder !== commonFolder || !isFolder(work.repository.root)) continue;
      const member = byCheckout.get(work.repository.root) ?? { work, workspaces: [] };
      member.workspaces.push({ id, taskId });
      byCheckout.set(work.repository.root, member);
    }
    return [...byCheckout.values()];
  }

  private async compareIn(commonFolder: string): Promise<void> {
    const { merger, canMerge, onFailure } = this.parts;
    const members = this.membersOf(commonFolder);
    const earlier = this.repositories.get(commonFolder);
    const [first] = members;
    try {
      this.repositories.delete(commonFolder);
      if (!first) return;
      const refs = await Refs.of(first.work.repository);
      const bases = members.flatMap(({ work }) => baseCandidates(work.repository, work.branch, refs));
      const stopWatching = watchRefs(
        commonFolder,
        bases.map(({ ref }) => ref),
        () => {
          this.staleRepositories.add(commonFolder);
          void this.compareSoon();
        },
      );
      const comparison =
        earlier?.comparison ?? new Comparison(merger, (work, error) => onFailure(work.repository.root, error));
      const followed: Followed = { comparison, stopWatching, conflicts: {} };
      this.repositories.set(commonFolder, followed);
      if ((members.length === 1 && bases.length === 0) || !(await canMerge())) return;
      for (const [{ workspaces }, conflicts] of await comparison.run(members, refs))
        for (const { id } of conflicts.length > 0 ? workspaces : []) followed.conflicts[id] = conflicts;
    } finally {
      // The earlier watch ends only now, so that no change falls between the two.
      earlier?.stopWatching();
    }
  }
}
