// The `codemux pane` commands.

import { type Command, Option } from 'commander';
import { CodemuxError } from '../protocol/errors';
import type { Direction } from '../protocol/layout';
import { OPTIONAL_TARGET, TARGET } from './arguments';
import { by_agent, call, caller } from './call';
import { addReopenCommand } from './closed';
import { entryTable } from './listing';
import { JSON_OPTION, type JsonOption, present, table, titleCell } from './output';

async function moveSession(target: string, options: JsonOption & { force?: boolean }): Promise<void> {
  const result = await call('pane.move_session', { target, caller, by_agent, confirmed: options.force });
  if (result.outcome === 'unconfirmed')
    throw new CodemuxError('refused', `nothing was moved (${result.losses.join('; ')}); to go on, add --force`);
  present(options, { pane_id: result.pane_id }, result.pane_id);
}

interface NewPaneOptions extends JsonOption {
  workspace?: string;
  name?: string;
  chat?: string;
  split?: Direction;
}

export function addPaneCommands(program: Command): void {
  const pane = program.command('pane').description('add, list, name, close and reopen panes');
  pane
    .command('new')
    .description('open a terminal or a chat in a new tab, or beside the current pane')
    .argument('[command...]', 'after --, a command to run; a shell follows it')
    .option('--workspace <id>', "default: this pane's, or else the active one")
    .option('--name <name>', 'a name to use as a target')
    .option('--chat <agent>', 'a chat with this agent in place of a terminal')
    .addOption(new Option('--split <direction>', 'split the current pane').choices(['right', 'down']))
    .option(...JSON_OPTION)
    .action(async (words: string[], options: NewPaneOptions) => {
      const { workspace: workspace_id, name, split, chat } = options;
      const command = words.length > 0 ? words : undefined;
      const made = await call('pane.create', { workspace_id, caller, by_agent, name, split, command, chat });
      present(options, made, made.pane_id);
    });
  pane
    .command('list')
    .description('list the panes')
    .option('--workspace <id>', 'only those of this workspace')
    .option(...JSON_OPTION)
    .action(async (options: JsonOption & { workspace?: string }) => {
      const listed = await call('pane.list', { workspace_id: options.workspace });
      const rows = listed.map((row) => [
        row.pane_id,
        row.status,
        row.chat
          ? `${row.chat.agent} (chat)`
          : (row.agent ?? row.process ?? (row.kind === 'browser' ? row.kind : null)),
        titleCell(row.name ?? row.title),
        row.cwd,
      ]);
      present(options, listed, table(rows));
    });
  pane
    .command('close')
    .description('close a pane, and end what runs in it; it can be reopened')
    .argument('[target]', OPTIONAL_TARGET)
    .option(...JSON_OPTION)
    .action(async (target: string | undefined, options: JsonOption) => {
      present(options, await call('pane.close', { target, caller }));
    });
  addReopenCommand(pane, 'pane');
  pane
    .command('rename')
    .description('name a pane')
    .argument('<target>', TARGET)
    .argument('<name>', 'an empty one removes the name')
    .action(async (target: string, name: string) => void (await call('pane.rename', { target, name })));
  pane
    .command('resume')
    .description("continue the agent's session that a reboot, a crash or closing cut off")
    .argument('<target>', TARGET)
    .option('--force', 'go on without the options and variables that cannot be repeated')
    .action(
      async (target: string, { force }: { force?: boolean }) => void (await call('pane.resume', { target, force })),
    );
  pane
    .command('move-session')
    .description("continue a terminal's session in a chat, or a chat's in a terminal, and print the new pane's id")
    .argument('<target>', TARGET)
    .option('--force', 'go on although that ends commands or leaves out options')
    .option(...JSON_OPTION)
    .action(moveSession);
  pane
    .command('retry')
    .description('send the prompt of a failed turn again')
    .argument('<target>', TARGET)
    .action(async (target: string) => void (await call('pane.retry', { target })));
  pane
    .command('continue-at-reset')
    .description("continue the agent's work once, when the usage limit that stopped it resets")
    .argument('<target>', TARGET)
    .option('--cancel', 'do not continue after all')
    .option(...JSON_OPTION)
    .action(async (target: string, options: JsonOption & { cancel?: boolean }) => {
      const entry = await call('pane.continue_at_reset', { target, cancel: options.cancel });
      present(options, entry, entryTable([entry]));
    });
}
