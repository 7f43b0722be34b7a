// `codemux undo` and `codemux redo`.
import type { Command } from 'commander';
import type { UndoResult } from '../protocol/undo';
import {
  CONFLICT_REASONS,
  DOUBTS,
  firstFew,
  gitNoteOf,
  LEFT_REASONS,
  shownPath,
  summaryOf,
  targetName,
} from '../protocol/undo-wording';
import { wholeNumber } from './arguments';
import { by_agent, call } from './call';
import { fail } from './exit';
import { JSON_OPTION, type JsonOption, present } from './output';
import { namedWorkspace, WORKSPACE_ARGUMENT } from './workspace-argument';

type Options = JsonOption & { turn?: number; file?: string; anyway?: boolean };

function report(options: JsonOption, verb: 'undo' | 'redo', result: UndoResult): void {
  if ('undo_id' in result) {
    const lines = [
      summaryOf(result),
      ...result.files.map((path) => `  ${shownPath(path)}`),
      ...result.left.map(({ path, reason }) => `Not undone: ${shownPath(path)} (${LEFT_REASONS[reason]})`),
      gitNoteOf(result) ?? [],
    ];
    present(options, result, lines.flat().join('\n'));
    return;
  }
  present(options, result);
  const refused = `cannot ${verb} ${targetName(result.target)}`;
  if (result.outcome === 'unconfirmed') {
    const cause = `${DOUBTS[result.doubt]}. It changed ${firstFew(result.files.map(shownPath))}`;
    fail(`${refused} unasked. ${cause}; add --anyway to undo all that, or --file for one file`);
  } else {
    const files = firstFew(
      result.conflicts.map(({ path, reason }) => `${shownPath(path)} (${CONFLICT_REASONS[reason]})`),
    );
    const remedy =
      verb === 'undo' ? 'undo the later turns first, or the other files with --file' : 'take that work back first';
    fail(`${refused} without losing later work in ${files}; nothing was changed; ${remedy}`);
  }
}

export function addUndoCommands(program: Command): void {
  program
    .command('undo')
    .description("take back a turn's changes to the files, and keep later work")
    .argument(...WORKSPACE_ARGUMENT)
    .option('--turn <n>', 'which turn (default: the latest that changed files and is not undone)', wholeNumber(1))
    .option('--file <path>', "only this file, by its path from the repository's root")
    .option('--anyway', "also if the turn may hold edits that are not its agent's")
    .option(...JSON_OPTION)
    .action(async (workspace: string | undefined, options: Options) => {
      const { turn, file: path, anyway: confirmed } = options;
      report(
        options,
        'undo',
        await call('undo.apply', { ...namedWorkspace(workspace), by_agent, turn, path, confirmed }),
      );
    });
  program
    .command('redo')
    .description('bring back what the latest undo took away')
    .argument(...WORKSPACE_ARGUMENT)
    .option('--turn <n>', 'the latest undo in this turn', wholeNumber(1))
    .option(...JSON_OPTION)
    .action(async (workspace: string | undefined, options: Options) => {
      report(options, 'redo', await call('undo.redo', { ...namedWorkspace(workspace), by_agent, turn: options.turn }));
    });
}
