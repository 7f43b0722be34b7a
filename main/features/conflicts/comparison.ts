// Compares the open checkouts of one repository with their bases and with each other. It merges only what has changed
// since the last round.
import type { Conflict } from '../../../protocol/conflicts';
import { baseCandidates, type Fork, forkOf, nearestBase } from '../../workspaces/base-branch';
import type { Refs } from '../../workspaces/worktrees/refs';
import { pairsThatMeet } from './footprint';
import type { Merger } from './merge';
import { Memo, type Work } from './work';

const FILES_LISTED = 50;

export interface Member {
  work: Work;
  /** The workspaces on this checkout, and the tasks that they are attempts at. */
  workspaces: { id: string; taskId: string | undefined }[];
}

const conflictOf = (branch: string, workspace_id: string | null, files: string[]): Conflict => ({
  ...{ branch, workspace_id },
  files: files.slice(0, FILES_LISTED),
  total: files.length,
});

/** Only one attempt at a task is kept, so the attempts never meet in a merge. */
const areAlternatives = (a: Member, b: Member) =>
  a.workspaces.some(({ taskId }) => taskId && b.workspaces.some((other) => other.taskId === taskId));

export class Comparison {
  private readonly forks = new Memo<Fork | null>();
  private readonly merges = new Memo<string[]>();
  /** Stands for the current round. */
  private round = {};

  constructor(
    private readonly merger: Merger,
    private readonly onFailure: (work: Work, error: unknown) => void,
  ) {}

  /** Each member's conflicts. A checkout that git cannot read or merge is reported to `onFailure`, and left out. */
  async run(members: Member[], refs: Refs): Promise<Map<Member, Conflict[]>> {
    this.round = {};
    const sides = [];
    const found = new Map<Member, Conflict[]>();
    for (const member of members) {
      const side = await this.withBase(member, refs, members.length > 1).catch((error) =>
        this.onFailure(member.work, error),
      );
      if (!side) continue;
      found.set(member, side.conflicts);
      if (side.footprint) sides.push({ ...side, footprint: side.footprint });
    }
    for (const [a, b] of pairsThatMeet(sides)) {
      if (areAlternatives(a, b)) continue;
      const merged = await this.merge(a.work, b.work).catch((error) => this.onFailure(a.work, error));
      // The merge also brings in what one of them has from a newer base. That is a conflict with the base.
      const isOneTheBase = a.baseBranch === b.work.branch || b.baseBranch === a.work.branch;
      const files = (merged ?? []).filter((file) => {
        const changers = [a, b].filter(({ footprint }) => footprint.paths.has(file)).length;
        if (a.baseFiles.has(file) || b.baseFiles.has(file)) return changers === 2 && !isOneTheBase;
        return changers > 0 || a.baseBranch === b.baseBranch;
      });
      if (files.length === 0) continue;
      for (const [one, other] of [[a, b] as const, [b, a] as const]) {
        const name = other.work.branch || other.work.head.slice(0, 7);
        one.conflicts.push(conflictOf(name, other.workspaces[0]?.id ?? null, files));
      }
    }
    this.forks.sweep();
    this.merges.sweep();
    return found;
  }

  private async withBase(member: Member, refs: Refs, hasOthers: boolean) {
    const { work } = member;
    const bases = await nearestBase(baseCandidates(work.repository, work.branch, refs), (commit) =>
      this.forks.of(`${work.head} ${commit}`, () => forkOf(work.repository, work.head, commit)),
    );
    const [nearest] = bases;
    // A base that has not moved since the fork cannot conflict, and a lone checkout then needs no snapshot.
    const moved = bases.filter(({ commit, fork }) => commit !== fork);
    const needsFiles = hasOthers || moved.length > 0;
    const footprint = needsFiles ? await work.footprintSince(nearest?.fork ?? work.head) : null;
    const conflicts: Conflict[] = [];
    const baseFiles = new Set<string>();
    for (const base of footprint?.paths.size ? moved : []) {
      const files = await this.merge(work, base.commit);
      // The copies of the base usually have the same conflicts.
      if (files.some((file) => !baseFiles.has(file))) conflicts.push(conflictOf(base.name, null, files));
      for (const file of files) baseFiles.add(file);
    }
    return { ...member, footprint, conflicts, baseFiles, baseBranch: nearest?.branch };
  }

  /** `other` is another checkout's work, or a commit. */
  private merge(work: Work, other: Work | string): Promise<string[]> {
    const keyOf = (one: Work | string) => (typeof one === 'string' ? one : `${one.head}:${one.tree}`);
    const commitOf = (one: Work | string) => (typeof one === 'string' ? one : one.commitIn(this.round, this.merger));
    return this.merges.of([work, other].map(keyOf).sort().join(' '), async () =>
      this.merger.conflictsBetween(await work.side(), await commitOf(work), await commitOf(other)),
    );
  }
}
