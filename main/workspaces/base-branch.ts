// Finds the branch that a checkout's work is meant for. Changes, a card's conflicts and Land all go by this choice.
import type { Repository } from '../git/repository';
import { readOrigin } from './worktree-origin';
import { type BranchRef, Refs, TRUNKS } from './worktrees/refs';

/** In a fork, either of these may have the newer copy of the base. */
const USUAL_REMOTES = ['origin', 'upstream'];

export interface Fork {
  /** The last commit that the work shares with a base. */
  fork: string;
  /** How many commits the work has that this base lacks. */
  ahead: number;
}

/** A local or a remote-tracking copy of the base. */
export type BaseCopy = BranchRef & Fork;

function candidateNames(repository: Repository, branch: string, refs: Refs): string[] {
  const usual = refs.defaultBranch();
  // Where there is no default branch, `Refs` gives the current one.
  const trunks = usual && usual !== refs.current ? [usual.branch, ...TRUNKS] : TRUNKS;
  // The only possible base of a trunk, such as main, is its own copy on a remote.
  if (trunks.includes(branch)) return [branch];
  // `git worktree add` starts from whatever the main checkout has.
  const ofMainCheckout = refs.branchOfMainCheckout(repository.folders.commonFolder);
  return [...new Set(ofMainCheckout && ofMainCheckout !== branch ? [...trunks, ofMainCheckout] : trunks)];
}

/** The copies of the branch that the worktree's task started from, or else of each branch that may be the base. */
export function baseCandidates(repository: Repository, branch: string, refs: Refs): BranchRef[] {
  const recorded = readOrigin(repository.folders.gitFolder)?.base;
  const known = refs.all.find((one) => one.ref === recorded && one.branch !== branch);
  return (known ? [known.branch] : candidateNames(repository, branch, refs)).flatMap((name) => {
    const remotes = [known?.remote ?? [], refs.remotes].flat().filter((remote) => refs.find(remote, name));
    const owners = new Set([...(name === branch ? [] : [null]), ...remotes.slice(0, 1), ...USUAL_REMOTES]);
    return [...owners].flatMap((owner) => refs.find(owner, name) ?? []);
  });
}

/** Null if the two have no commit in common. */
export async function forkOf(repository: Repository, head: string, base: string): Promise<Fork | null> {
  if (head === base) return { fork: base, ahead: 0 };
  const fork = await repository.text('merge-base', head, base).catch(() => null);
  if (!fork) return null;
  return { fork, ahead: Number(await repository.text('rev-list', '--count', '--no-merges', `${base}..${head}`, '--')) };
}

/** The copies of the candidate that the work is the fewest commits ahead of. The nearest copy comes first. */
export async function nearestBase(
  candidates: BranchRef[],
  forkFrom: (commit: string) => Promise<Fork | null>,
): Promise<BaseCopy[]> {
  const forks = new Map([...new Set(candidates.map(({ commit }) => commit))].map((one) => [one, forkFrom(one)]));
  const measured = await Promise.all(
    candidates.map(async (copy) => {
      const fork = await forks.get(copy.commit);
      return fork ? { ...copy, ...fork } : [];
    }),
  );
  const copies = measured.flat().sort((a, b) => a.ahead - b.ahead);
  return copies.filter(({ branch }) => branch === copies[0]?.branch);
}

/** The nearest copy of the current branch's base. */
export async function baseBranchOf(repository: Repository): Promise<BaseCopy | null> {
  const refs = await Refs.of(repository);
  const candidates = baseCandidates(repository, refs.current?.branch ?? '', refs);
  const [nearest] = await nearestBase(candidates, (commit) => forkOf(repository, 'HEAD', commit));
  return nearest ?? null;
}
