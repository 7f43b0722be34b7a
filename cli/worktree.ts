// The `codemux worktree` commands.
import path from 'node:path';
import type { Command } from 'commander';
import { expandTilde } from '../main/system/home';
import { CodemuxError } from '../protocol/errors';
import { shownSize, WORKTREE_KEPT_DAYS } from '../protocol/retention';
import { asDetail, shortDuration } from '../protocol/text';
import { mergeLabel } from '../protocol/worktree-labels';
import type { WorktreeListing } from '../protocol/worktrees';
import { call } from './call';
import { JSON_OPTION, type JsonOption, present, table } from './output';

async function fetchAndList(): Promise<WorktreeListing[]> {
  const { warnings } = await call('worktree.fetch', {});
  for (const warning of warnings) process.stderr.write(`${asDetail(warning)}\n`);
  return call('worktree.list', {});
}

async function list(options: JsonOption): Promise<void> {
  const listed = [];
  for (const worktree of await fetchAndList()) {
    listed.push({ ...worktree, ...(await call('worktree.size', { path: worktree.path })) });
  }
  const rows = listed.map((row) => [
    row.project,
    row.branch,
    row.workspace_id,
    shortDuration(Date.now() - row.created_at),
    shownSize(row.bytes),
    mergeLabel(row),
    row.path,
    row.finished ? 'finished' : row.blockers.join('; '),
  ]);
  present(options, listed, table(rows));
}

function pathOf(name: string, worktrees: WorktreeListing[]): string {
  const paths = worktrees.filter((row) => row.branch === name || row.workspace_id === name).map((row) => row.path);
  if (paths.length > 1)
    throw new CodemuxError('ambiguous', `several projects have ${name}; give one of ${paths.join(', ')}`);
  return paths[0] ?? path.resolve(expandTilde(name));
}

async function clear(names: string[], options: JsonOption): Promise<void> {
  const finished_only = names.length === 0;
  const worktrees = finished_only ? await fetchAndList() : await call('worktree.list', {});
  const paths = finished_only
    ? worktrees.filter(({ finished }) => finished).map((row) => row.path)
    : names.map((name) => pathOf(name, worktrees));
  const outcome = await call('worktree.clear', { paths, finished_only });
  for (const note of outcome.cleared.flatMap(({ notes }) => notes)) process.stderr.write(`${note}\n`);
  const lines = outcome.cleared.map(
    (row) => `Cleared ${asDetail(row.path)}; to have it back, run: codemux workspace reopen ${row.workspace_id}`,
  );
  present(options, outcome, paths.length > 0 ? lines.join('\n') : 'No worktree is finished; see codemux worktree list');
  const kept = outcome.kept.map((row) => `${row.path} was not cleared: ${row.reason}`);
  if (kept.length > 0) throw new CodemuxError('refused', kept.join('. '));
}

export function addWorktreeCommands(program: Command): void {
  const worktree = program.command('worktree').description('list the worktrees that Codemux made, and clear them');
  worktree
    .command('list')
    .description('list them, open or not, with their age and size and whether they are merged')
    .option(...JSON_OPTION)
    .action(list);
  worktree
    .command('clear')
    .description(
      `set worktrees aside for ${WORKTREE_KEPT_DAYS} days, unless they hold unsaved work or are in use; branches stay`,
    )
    .argument('[worktree...]', 'a branch, a folder or a workspace (default: all that are finished)')
    .option(...JSON_OPTION)
    .action(clear);
}
