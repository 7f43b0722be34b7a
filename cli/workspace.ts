// The `codemux workspace` commands.
import path from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { expandTilde } from '../main/system/home';
import { CodemuxError } from '../protocol/errors';
import { type Parked, snoozesFrom } from '../protocol/inbox';
import { CLOSED_KEPT_DAYS, WORKTREE_KEPT_DAYS } from '../protocol/retention';
import { call, caller } from './call';
import { addReopenCommand } from './closed';
import { JSON_OPTION, type JsonOption, present, table } from './output';
import { pullRequestInWords } from './pull-request';

const OWN_WORKSPACE = ['[workspace]', "its id, such as w1 (default: this pane's)"] as const;
const WHEN = 'hour, evening, tomorrow, week, or a duration such as 90m, 4h or 2d';
const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** When the snooze ends, in Unix milliseconds. */
function snoozeEnd(when: string): number {
  const named = snoozesFrom(new Date()).find(({ id }) => id === when);
  if (named) return named.until;
  const [, count, unit = ''] = when.match(/^(\d{1,6})([smhd])$/) ?? [];
  const ms = Number(count) * (UNIT_MS[unit] ?? 0);
  if (ms > 0) return Date.now() + ms;
  throw new InvalidArgumentError(`Give ${WHEN}.`);
}

const parkingOf = (parked: Parked | null) => parked && (parked.until === null ? 'settled' : 'snoozed');

function addParkingCommands(workspace: Command): void {
  workspace
    .command('settle')
    .description('fold its card into a row, until an agent in it works or needs you')
    .argument(...OWN_WORKSPACE)
    .option(...JSON_OPTION)
    .action(async (workspace_id: string | undefined, options: JsonOption) => {
      present(options, await call('workspace.settle', { workspace_id, caller }));
    });
  workspace
    .command('snooze')
    .description('settle a workspace for a time')
    .argument(...OWN_WORKSPACE)
    .option('--until <when>', `${WHEN} (default: hour)`, snoozeEnd)
    .option(...JSON_OPTION)
    .action(
      async (
        workspace_id: string | undefined,
        { until = snoozeEnd('hour'), ...options }: JsonOption & { until?: number },
      ) => {
        const snoozed = await call('workspace.snooze', { workspace_id, caller, until });
        present(options, snoozed, `${snoozed.workspace_id} is snoozed until ${new Date(until).toLocaleString()}`);
      },
    );
  workspace
    .command('wake')
    .description('bring back the card of a settled or snoozed workspace')
    .argument(...OWN_WORKSPACE)
    .option(...JSON_OPTION)
    .action(async (workspace_id: string | undefined, options: JsonOption) => {
      present(options, await call('workspace.wake', { workspace_id, caller }));
    });
}

export function addWorkspaceCommands(program: Command): void {
  const workspace = program.command('workspace').description('add, list, settle, snooze, close and reopen workspaces');
  workspace
    .command('new')
    .description('add a workspace, with one terminal')
    .argument('[dir]', 'its folder', '.')
    .option('--name <name>', 'the title of its card')
    .option('--worktree <branch>', 'work on this branch, in a new git worktree')
    .option(...JSON_OPTION)
    .action(async (dir: string, { name, worktree, ...options }: JsonOption & { name?: string; worktree?: string }) => {
      const { notes = [], ...made } = await call('workspace.create', {
        path: path.resolve(expandTilde(dir)),
        name,
        worktree,
      });
      for (const note of notes) process.stderr.write(`${note}\n`);
      present(options, made, `${made.workspace_id} ${made.pane_id}`);
    });
  workspace
    .command('list')
    .description('list the workspaces, in the order of the sidebar')
    .option(...JSON_OPTION)
    .action(async (options: JsonOption) => {
      const listed = await call('workspace.list', {});
      const rows = listed.map((row) => [
        row.workspace_id,
        row.status,
        row.name ?? row.project,
        row.git?.branch,
        row.path,
        parkingOf(row.parked),
        row.ports.map(({ port }) => `:${port}`).join(' '),
        row.check && `check ${row.check.state}`,
        pullRequestInWords(row.pull_request),
      ]);
      present(options, listed, table(rows));
    });
  workspace
    .command('close')
    .description(`close a workspace, and end what runs in it; it can be reopened for ${CLOSED_KEPT_DAYS} days`)
    .argument('<workspace>', 'its id, such as w1')
    .option(
      '--remove-worktree',
      `set aside the worktree that Codemux made for it, and delete it in ${WORKTREE_KEPT_DAYS} days; its branch stays`,
    )
    .option('--discard', 'remove the worktree even if it holds work that is saved nowhere else')
    .option(...JSON_OPTION)
    .action(async (workspace_id: string, options: JsonOption & { removeWorktree?: boolean; discard?: boolean }) => {
      if (options.discard && !options.removeWorktree)
        throw new CodemuxError('invalid_request', '--discard goes with --remove-worktree');
      const { worktree, notes = [] } = await call('workspace.close', {
        workspace_id,
        remove_worktree: options.removeWorktree,
        discard: options.discard,
      });
      for (const note of notes) process.stderr.write(`${note}\n`);
      const undo = `codemux workspace reopen ${workspace_id}`;
      const kept = `The worktree is set aside for ${WORKTREE_KEPT_DAYS} days; to have it back, run: ${undo}`;
      present(options, { workspace_id, worktree }, worktree ? kept : '');
    });
  addReopenCommand(workspace, 'workspace');
  addParkingCommands(workspace);
}
