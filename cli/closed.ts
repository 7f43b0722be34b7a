// codemux closed, and the reopen commands of workspaces and panes.
import type { Command } from 'commander';
import type { ClosedItem } from '../protocol/closed';
import { CodemuxError } from '../protocol/errors';
import { daysUntil, shownSize } from '../protocol/retention';
import { asDetail, shortDuration } from '../protocol/text';
import { call } from './call';
import { JSON_OPTION, type JsonOption, present, table, titleCell } from './output';

const rowOf = ({ id, kind, title, project, closed_at, bytes, worktree }: ClosedItem) => [
  id,
  kind,
  titleCell(title),
  project,
  `${shortDuration(Date.now() - closed_at)} ago`,
  shownSize(bytes),
  worktree && `worktree kept for ${daysUntil(worktree.expires_at)}`,
];

export function addReopenCommand(parent: Command, kind: 'workspace' | 'pane'): void {
  parent
    .command('reopen')
    .description(`bring back a closed ${kind === 'pane' ? 'pane or tab' : kind}, under its old id`)
    .argument('[id]', 'from codemux closed list (default: the latest)')
    .option(...JSON_OPTION)
    .action(async (id: string | undefined, options: JsonOption) => {
      const reopened = await call('closed.reopen', { id, kind });
      const { workspace_id, pane_id, notes } = reopened;
      present(options, reopened, kind === 'pane' ? `${pane_id}` : `${workspace_id} ${pane_id ?? ''}`.trim());
      if (!options.json) for (const note of notes) process.stderr.write(`${asDetail(note)}\n`);
    });
}

export function addClosedCommands(program: Command): void {
  const closed = program.command('closed').description('list what can be reopened, or delete it for good');
  closed
    .command('list')
    .description('list closed workspaces, tabs and panes, the latest first, with the disk that they take')
    .option(...JSON_OPTION)
    .action(async (options: JsonOption) => {
      const listed = await call('closed.list', {});
      present(options, listed, table(listed.map(rowOf)));
    });
  closed
    .command('delete')
    .description('delete for good; this cannot be undone')
    .argument('[id...]', 'from codemux closed list')
    .option('--all', 'everything in the list')
    .option('--worktree-only', 'only the removed worktree; the workspace can still be reopened, on its branch')
    .option(...JSON_OPTION)
    .action(async (given: string[], options: JsonOption & { all?: boolean; worktreeOnly?: boolean }) => {
      const { all = false, worktreeOnly: worktree_only } = options;
      if (all === given.length > 0) throw new CodemuxError('invalid_request', 'give either ids or --all');
      const everything = all ? await call('closed.list', {}) : [];
      const ids = [...given, ...everything.filter(({ worktree }) => worktree || !worktree_only).map(({ id }) => id)];
      await call('closed.delete', { ids, worktree_only });
      present(options, { ids });
    });
}
