// What must be said, or seen, before a branch's commits leave it.
import { counted } from '../../../protocol/text';
import { countCommits } from './branches';
import { isEnvFile, markedAmong, namesIn, WITH_MARKER_CHANGES } from './files';
import type { Preview, Situation } from './step';
import { unseenFiles } from './unseen';
import { listed } from './wording';

const CHECK_WARNINGS = {
  failed: 'The check failed on these files.',
  stale: 'The check is stale: it has not run on these files.',
  running: 'The check is still running.',
  passed: null,
};

/** An agent may have committed by itself what a commit by Codemux leaves out. */
async function contentWarnings({ repository, base, own }: Situation): Promise<string[]> {
  const target = base?.remote ?? base?.local;
  if (!target || !own) return [];
  const copies = [base?.local?.commit ?? [], target.commit].flat();
  const fork = await repository.text('merge-base', own.commit, ...copies).catch(() => null);
  if (!fork) return [];
  const filesWith = async (...flags: string[]) =>
    namesIn(await repository.text('diff-tree', '-r', ...flags, fork, own.commit));
  const secrets = (await filesWith('--name-only', '-z', '--diff-filter=A')).filter(isEnvFile);
  const marked = await markedAmong(repository, await filesWith(...WITH_MARKER_CHANGES), own.commit);
  return [
    secrets.length > 0 && `The commits add ${listed(secrets)}, which may hold secrets.`,
    marked.length > 0 && `The commits have conflict markers in ${listed(marked)}.`,
  ].filter((warning) => warning !== false);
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
