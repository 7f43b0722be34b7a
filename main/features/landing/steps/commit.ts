// Commits the files that the user was shown.
//
// `git commit --all` stages into a temporary index, and keeps it only if the commit is made. So git itself preserves the
// user's partial staging through a failure or a kill. New files have to be added beforehand.
import { MAX_CHANGED_FILES } from '../../../../protocol/changes-files';
import { CodemuxError } from '../../../../protocol/errors';
import type { LeftOutFile } from '../../../../protocol/landing';
import { counted } from '../../../../protocol/text';
import { GitError } from '../../../git/git';
import { filesBetween } from '../../../workspaces/worktrees/merge-state';
import { commandFailure } from '../failures';
import { HUGE_MIB, readUncommitted } from '../files';
import { commitMessageOf } from '../message';
import type { Attempt, StepDefinition } from '../step';
import { listed } from '../wording';

const NOT_COMMITTED = 'nothing was committed';
/** A filter, such as that of Git LFS, may have gigabytes to read. */
const STAGE_WITHIN_MS = 10 * 60_000;
const REASONS: Record<LeftOutFile['reason'], string> = {
  secret: 'it may hold secrets',
  huge: `it is over ${HUGE_MIB} MiB`,
  repository: 'it is a repository of its own',
};

/** Stages the new files among `taken`, and unstages `leftOut`. Returns the function that reverses both. */
async function prepareIndex({ services, repository }: Attempt, taken: string[], leftOut: string[]) {
  // Latin-1 keeps every byte of a name as it is.
  const entriesOf = async (...args: string[]) =>
    (await repository.bytes(['ls-files', '-z', ...args])).toString('latin1').split('\0').filter(Boolean);
  const write = async (args: string[], entries: string[]) => {
    const input = Buffer.from(entries.map((entry) => `${entry}\0`).join(''), 'latin1');
    if (entries.length > 0)
      await services.git.run(repository.root, ['--literal-pathspecs', ...args], {
        input,
        timeLimitMs: STAGE_WITHIN_MS,
      });
  };
  const wanted = new Set(taken);
  const untracked = await entriesOf('--others', '--exclude-standard');
  const added = untracked.filter((name) => wanted.has(Buffer.from(name, 'latin1').toString()));
  const staged = leftOut.length > 0 ? await entriesOf('--stage', '--', ...leftOut) : [];
  const remove = (names: string[]) => write(['update-index', '--force-remove', '-z', '--stdin'], names);

  await write(['add', '--sparse', '--pathspec-from-file=-', '--pathspec-file-nul'], added);
  await remove(staged.map((entry) => entry.slice(entry.indexOf('\t') + 1)));
  return async () => {
    await remove(added);
    await write(['update-index', '-z', '--index-info'], staged);
  };
}

function explained(error: unknown): never {
  if (!(error instanceof GitError)) throw error;
  throw commandFailure(NOT_COMMITTED, { succeeded: false, output: error.stderr, hook: null, stopped: null });
}

export const commit: StepDefinition = {
  activity: 'Committing',

  async preview(situation) {
    const { services, workspace, operation, uncommitted } = situation;
    const { files, huge, isPartial } = uncommitted;
    const tooMany = `more than ${counted(MAX_CHANGED_FILES, 'file')} have changed; ignore the generated ones, or commit in a terminal`;
    return {
      label: operation ? 'Commit the merge' : files.length > 0 ? 'Commit' : 'Commit files that were left out',
      blocker: isPartial ? tooMany : null,
      warnings: huge.length > 0 ? [`Over ${HUGE_MIB} MiB: ${listed(huge)}.`] : [],
      message: await commitMessageOf(
        situation,
        services.turns.of(workspace.id).filter((turn) => !services.isUndone(workspace.id, turn)),
      ),
    };
  },

  async take(attempt) {
    const { services, repository, uncommitted, operation, snapshot, message, request, run } = attempt;
    if (!message.trim()) {
      throw new CodemuxError('refused', 'the commit has no message', { cli: 'give one with -m', window: 'write one' });
    }
    const isAskedFor = ({ path, reason }: LeftOutFile) => reason !== 'repository' && !!request.include?.includes(path);
    const leftOut = uncommitted.leftOut.filter((file) => !isAskedFor(file));
    const taken = [...uncommitted.files, ...uncommitted.leftOut.filter(isAskedFor).map(({ path }) => path)];
    if (taken.length === 0 && !operation) throw new CodemuxError('refused', 'there is nothing to commit; tick a file');
    if ((await services.snapshots.take(repository.root))?.tree !== snapshot?.tree) {
      throw new CodemuxError(
        'refused',
        `the files have just changed, so ${NOT_COMMITTED}; look at them, and try again`,
      );
    }

    const restoreIndex = await prepareIndex(
      attempt,
      taken,
      leftOut.map(({ path }) => path),
    ).catch(explained);
    const before = await repository.head();
    const outcome = await run(
      repository.root,
      ['commit', '--all', '--quiet', '--cleanup=whitespace', '--file=-'],
      message,
    );
    const head = await repository.head();
    // A post-commit hook may be stopped after the commit has been made.
    if (head === before) {
      await restoreIndex().catch(explained);
      throw commandFailure(NOT_COMMITTED, outcome);
    }

    const notes = leftOut.map(({ path, reason }) => `Left out ${listed([path])}, because ${REASONS[reason]}.`);
    const remaining = (await readUncommitted(repository, null)).files.filter(
      (file) => !leftOut.some(({ path }) => path === file),
    );
    if (remaining.length > 0) notes.push(`Changed during the commit, perhaps by a hook: ${listed(remaining)}.`);
    const what = operation ? 'the merge' : counted((await filesBetween(repository, before, head)).length, 'file');
    return { done: `Committed ${what} as ${head.slice(0, 7)}`, notes };
  },
};
