// Merges the branch into its local base. The branch contains the base by now, so the base only moves forward, in one
// step that cannot conflict or stop half way.
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { CodemuxError } from '../../../../protocol/errors';
import { counted } from '../../../../protocol/text';
import { operationIn } from '../../../git/operation';
import { Repository } from '../../../git/repository';
import { filesBetween } from '../../../workspaces/worktrees/merge-state';
import { HEADS } from '../../../workspaces/worktrees/refs';
import { contains } from '../branches';
import { commandFailure, isAboutMessage } from '../failures';
import { filesInTheWay, namesIn } from '../files';
import { undoPartialCheckout } from '../partial-checkout';
import { unseenBlocker, warningsOf } from '../review';
import { type Attempt, planned, type Situation, type StepDefinition } from '../step';
import { updateSubmodules } from '../submodules';
import { listed } from '../wording';

const NOT_MERGED = 'nothing was merged';
const TRACKED_CHANGES = [
  'status',
  '--porcelain',
  '-z',
  '--no-renames',
  '--untracked-files=no',
  '--ignore-submodules=dirty',
];

async function checkoutsOfBase({ project, base }: Situation): Promise<string[]> {
  return (await project.checkouts()).flatMap(({ folder, branch }) => (branch === base?.branch ? folder : []));
}

/** Why the folder that has the base checked out must not be touched now, if there is such a folder. */
export async function baseBlocker(situation: Situation): Promise<string | null> {
  const { services, base, own } = situation;
  const [folder, second] = await checkoutsOfBase(situation);
  if (!folder || !base?.local || !own) return null;
  const place = `the branch ${base.branch} is checked out in ${folder}`;
  if (second) return `${place} and in ${second}; switch one of them to another branch`;
  const checkout = existsSync(folder) && (await Repository.around(services.git, folder, services.acceptedPrograms));
  if (!checkout) return `${place}, which is gone; restore it, or run git worktree prune`;
  if (services.turns.isAgentWorkingIn(folder)) return `${place}, where an agent is working; wait for its turn to end`;
  if (await operationIn(checkout)) return `${place}, where git has stopped half way; finish or abort that first`;
  const changed = namesIn(await checkout.despiteFilters(() => checkout.text(...TRACKED_CHANGES))).map((row) =>
    row.slice(3),
  );
  if (changed.length > 0)
    return `${place}, which has uncommitted changes (${listed(changed)}); commit or stash them first`;
  const inTheWay = await filesInTheWay(checkout, base.local.commit, own.commit);
  if (inTheWay.length === 0) return null;
  return `${place}, where the merge would overwrite files that git does not track (${listed(inTheWay)}); move them away first`;
}

async function divergenceWarning({ repository, base, own }: Situation): Promise<string[]> {
  if (!base?.remote || !own || (await contains(repository, own.commit, base.remote.commit))) return [];
  return [`Your local ${base.branch} and ${base.remote.name} each have commits that the other lacks.`];
}

const usualMessage = ({ branch }: Situation) => `Merge branch '${branch}'`;

/**
 * Runs the hooks that `git merge` would, and gives the file that holds the message. They run in the branch's checkout,
 * which has exactly the merged files, so one that fails or hangs leaves the base's folder untouched.
 */
async function runMergeHooks(attempt: Attempt): Promise<string> {
  const { services, repository, message, run } = attempt;
  const file = path.join(repository.folders.gitFolder, 'COMMIT_EDITMSG');
  await writeFile(file, `${message.trim() || usualMessage(attempt)}\n`);
  const folder = await services.git.run(repository.root, ['rev-parse', '--git-path', 'hooks']);
  const hooks = { 'pre-merge-commit': [], 'prepare-commit-msg': [file, 'merge'], 'commit-msg': [file] };
  for (const [hook, args] of Object.entries(hooks)) {
    // A git that is too old for `git hook` can still merge where there are no hooks.
    if (!existsSync(path.resolve(repository.root, folder, hook))) continue;
    const outcome = await run(repository.root, ['hook', 'run', '--ignore-missing', hook, '--', ...args]);
    if (!outcome.succeeded) throw commandFailure(NOT_MERGED, outcome);
  }
  return file;
}

/**
 * The commit that the base moves to. After an update, the branch's tip has the base as its second parent, and a move
 * straight there would push the base's own commits out of its first-parent history.
 */
async function newTipOf(attempt: Attempt): Promise<string> {
  const { repository, refs, run } = attempt;
  const [own, base] = [planned(attempt.own), planned(attempt.base)];
  const parent = planned(base.isRemoteAhead ? base.remote : base.local).commit;
  const line = await repository.text('rev-list', '--first-parent', '--parents', `${parent}..${own.commit}`, '--');
  const isStraight = line.split('\n').at(-1)?.split(' ')[1] === parent;
  const fastForward = refs.setting('merge.ff') ?? '';
  if (fastForward === 'only' || (isStraight && !/^(false|no|off|0)$/i.test(fastForward))) return own.commit;

  // Unlike `git commit`, this command does not read the setting for signing.
  const signs = (await repository.text('config', '--type=bool', '--default=false', 'commit.gpgSign')) === 'true';
  const flags = [...(signs ? ['--gpg-sign'] : []), '-p', parent, '-p', own.commit, '-F', await runMergeHooks(attempt)];
  const outcome = await run(repository.root, ['commit-tree', ...flags, `${own.commit}^{tree}`]);
  if (!outcome.succeeded) throw commandFailure(NOT_MERGED, outcome);

  // A hook or the signing may have taken minutes.
  const hasMoved = base.local && !(await contains(repository, parent, base.local.ref));
  const blocker = hasMoved
    ? `${base.branch} has just gained commits; update from it, and merge again`
    : await baseBlocker(attempt);
  if (blocker) throw new CodemuxError('refused', `${NOT_MERGED}: ${blocker}`);
  return planned(outcome.output.split('\n').at(-1));
}

export const merge: StepDefinition = {
  activity: 'Merging',

  async preview(situation) {
    const blocker = await baseBlocker(situation);
    return {
      label: `Merge into ${situation.base?.branch}`,
      ...(blocker ? { blocker } : await unseenBlocker(situation)),
      warnings: [...(await warningsOf(situation)), ...(await divergenceWarning(situation))],
      ...(isAboutMessage(situation.failed?.hook) && { message: usualMessage(situation) }),
    };
  },

  async take(attempt) {
    const { repository, run } = attempt;
    const [own, base] = [planned(attempt.own), planned(attempt.base)];
    const tip = await newTipOf(attempt);
    const [folder] = await checkoutsOfBase(attempt);
    const reason = `merge ${own.branch}`;
    const outcome = folder
      ? await run(folder, [
          'merge',
          '--ff-only',
          '--no-squash',
          '--no-autostash',
          '--no-overwrite-ignore',
          '--quiet',
          tip,
        ])
      : await run(repository.root, ['update-ref', '-m', reason, HEADS + base.branch, tip, base.local?.commit ?? '']);
    if (!(await contains(repository, HEADS + base.branch, tip))) {
      if (folder && base.local) await undoPartialCheckout(attempt, folder, base.local.commit, tip);
      throw commandFailure(NOT_MERGED, outcome);
    }
    const changed = folder && base.local ? await filesBetween(repository, base.local.commit, tip) : [];
    const notes = await updateSubmodules(run, folder ?? repository.root, changed);
    return {
      done: `Merged ${counted(base.merge.commits, 'commit')} into ${base.branch}`,
      notes: base.remote ? [...notes, `Your local ${base.branch} has not been pushed.`] : notes,
    };
  },
};
