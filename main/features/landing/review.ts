// What must be said, or seen, before a branch's commits leave it.
import { counted } from '../../../protocol/text';
import { filesBetween } from '../../workspaces/worktrees/merge-state';
import { countCommits, tipsOf } from './branches';
import { markedAmong, mayHoldSecrets, namesIn, WITH_MARKER_CHANGES } from './files';
import type { Preview, Situation } from './step';
import { unseenFiles } from './unseen';
import { listed } from './wording';

const CHECK_WARNINGS = {
  failed: 'The check failed on these files.',
  stale: 'The check is stale: it has not run on these files.',
  running: 'The check is still running.',
  passed: null,
};

const MAX_COMMITS_READ = 1000;
const MAX_UPDATES_READ = 5;
const ADDED_FILES = ['-z', '-c', '--root', '--format=', '--name-only', '--no-renames', '--diff-filter=A'];

/** The secrets that the commits after `known` add. One that a later commit deletes is still in the history. */
async function secretsAdded({ repository }: Situation, known: string[]): Promise<string[]> {
  const commits = [`--max-count=${MAX_COMMITS_READ}`, '--no-show-signature', 'HEAD', '--not', ...known];
  return [...new Set(namesIn(await repository.text('log', ...ADDED_FILES, ...commits, '--')).filter(mayHoldSecrets))];
}

/**
 * The files whose conflict was settled by dropping the base's side. Such a file is just as the user last saw it, so it
 * does not count as unseen.
 */
async function revertedByUpdates({ repository }: Situation, fork: string): Promise<string[]> {
  const flags = ['--first-parent', '--merges', '--parents', `--max-count=${MAX_UPDATES_READ}`];
  const updates = (await repository.text('rev-list', ...flags, `${fork}..HEAD`, '--')).split('\n').filter(Boolean);
  const reverted = await Promise.all(
    updates.map(async (line) => {
      const [, ours = '', theirs = ''] = line.split(' ');
      const shared = await repository.text('merge-base', ours, theirs).catch(() => theirs);
      const changedSince = new Set(await filesBetween(repository, ours, 'HEAD'));
      return (await filesBetween(repository, shared, theirs)).filter((file) => !changedSince.has(file));
    }),
  );
  return reverted.flat();
}

/** An agent may have committed by itself what a commit by Codemux leaves out. */
async function contentWarnings(situation: Situation): Promise<string[]> {
  const { repository, base, pushed, snapshot } = situation;
  const known = base ? tipsOf(base) : [pushed?.copy?.commit ?? []].flat();
  const secrets = await secretsAdded(
    situation,
    situation.route === 'remote' && base?.remote ? [base.remote.commit] : known,
  );
  const fork = await repository.text('merge-base', 'HEAD', ...known).catch(() => 'HEAD');
  const changed = await filesBetween(repository, fork, 'HEAD');
  const changedAmong = (files: string[]) => [...new Set(files)].filter((file) => changed.includes(file));
  const withMarkers = namesIn(await repository.text('diff-tree', '-r', ...WITH_MARKER_CHANGES, fork, 'HEAD'));
  const marked = await markedAmong(repository, withMarkers, 'HEAD');
  const huge = changedAmong(snapshot?.skipped.flatMap(({ path, reason }) => (reason === 'huge' ? path : [])) ?? []);
  const reverted = changedAmong(await revertedByUpdates(situation, fork));
  return [
    secrets.length > 0 && `The commits add ${listed(secrets)}, which may hold secrets.`,
    marked.length > 0 && `The commits have conflict markers in ${listed(marked)}.`,
    huge.length > 0 && `The commits have files that are too large to review here: ${listed(huge)}.`,
    reverted.length > 0 &&
      `An update kept only this branch's version of ${listed(reverted)}, which undoes the other changes there.`,
  ].filter((warning) => warning !== false);
}

/** Nobody reads a script's warning in time, and a push cannot be taken back. */
export async function secretsBlocker(situation: Situation): Promise<string | null> {
  const secrets = situation.isScripted ? await secretsAdded(situation, ['--remotes']) : [];
  if (secrets.length === 0) return null;
  return `the commits add ${listed(secrets)}, which may hold secrets; take that out of the commits, or push them from Changes`;
}

export async function warningsOf(situation: Situation): Promise<string[]> {
  const { check, uncommitted } = situation;
  const leftOut = uncommitted.leftOut.map(({ path }) => path);
  return [
    (check && CHECK_WARNINGS[check]) ?? [],
    leftOut.length > 0 ? `Not committed: ${listed(leftOut)}.` : [],
    await contentWarnings(situation),
  ].flat();
}

/** A branch that started from the local base has those of its commits that the remote lacks. */
export async function unpushedBaseWarning({ repository, base, own, pushed }: Situation): Promise<string[]> {
  if (!base?.local || !base.remote || !own) return [];
  const shared = await repository.text('merge-base', own.commit, base.local.commit).catch(() => null);
  const published = [base.remote.commit, pushed?.copy?.commit ?? []].flat();
  const count = shared ? await countCommits(repository, shared, '--not', ...published) : 0;
  return count > 0
    ? [`This includes ${counted(count, 'commit')} of your local ${base.branch} that ${base.remote.name} lacks.`]
    : [];
}

/** Whoever runs a script has decided to land the files as they are. */
export async function unseenBlocker(situation: Situation): Promise<Pick<Preview, 'blocker' | 'unseen'>> {
  const unseen = situation.isScripted ? [] : await unseenFiles(situation.services, situation);
  if (unseen.length === 0) return {};
  return { blocker: `you have not seen the latest changes to ${listed(unseen)}; look at them first`, unseen: true };
}
