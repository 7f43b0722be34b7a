// `codemux turns` and `codemux diff`: what each turn of a workspace's agents changed.
import type { Command } from 'commander';
import { asDetail, shortDuration, spelledOut } from '../protocol/text';
import type { TurnListing } from '../protocol/turns';
import { wholeNumber } from './arguments';
import { call } from './call';
import { JSON_OPTION, type JsonOption, present, sayJson, table, titleCell } from './output';
import { namedWorkspace, WORKSPACE_ARGUMENT } from './workspace-argument';

function changesCell({ ended_at, problem, files, added, removed }: TurnListing): string {
  if (ended_at === null) return 'running';
  if (problem) return 'no diff';
  return files === 0 ? 'no changes' : `${files} ${files === 1 ? 'file' : 'files'} +${added} -${removed}`;
}

function notesCell({ outcome, late, shared_with, skipped, problem }: TurnListing): string {
  const unread = skipped.filter(({ reason }) => reason !== 'ignored').map(({ path }) => path);
  const notes = [
    outcome !== 'finished' && outcome,
    late && !problem && 'late snapshot',
    shared_with.length > 0 && `shared with ${shared_with.join(', ')}`,
    unread.length > 0 && `skipped ${unread.join(', ')}`,
    problem,
  ];
  return notes.filter(Boolean).join('; ');
}

const rowOf = (turn: TurnListing) => [
  String(turn.turn),
  turn.pane_id,
  turn.agent,
  `${shortDuration(Date.now() - turn.started_at)} ago`,
  changesCell(turn),
  titleCell(turn.prompt),
  notesCell(turn),
];

async function diff(workspace_id: string | undefined, { turn, json }: JsonOption & { turn?: number }): Promise<void> {
  const { patch, notes } = await call('turns.diff', { ...namedWorkspace(workspace_id), turn });
  const bytes = Buffer.from(patch, 'base64');
  if (json) return sayJson({ patch: bytes.toString(), notes });
  // A file's text must not control the terminal. A pipe or a file gets the exact bytes, for `git apply`.
  process.stdout.write(process.stdout.isTTY ? spelledOut(bytes.toString()) : bytes);
  for (const note of notes) process.stderr.write(`${asDetail(note)}\n`);
}

export function addTurnCommands(program: Command): void {
  program
    .command('turns')
    .description("list a workspace's turns, oldest first, with what each changed")
    .argument(...WORKSPACE_ARGUMENT)
    .option(...JSON_OPTION)
    .action(async (workspace_id: string | undefined, options: JsonOption) => {
      const turns = await call('turns.list', namedWorkspace(workspace_id));
      present(options, turns, table(turns.map(rowOf)) || 'No agent has had a turn here yet.');
    });

  program
    .command('diff')
    .description("print a workspace's changes, or one turn's, as a patch")
    .argument(...WORKSPACE_ARGUMENT)
    .option('--turn <number>', 'only what this turn changed', wholeNumber(1))
    .option(...JSON_OPTION)
    .action(diff);
}
