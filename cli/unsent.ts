// The `codemux unsent` commands, for the prompts of tasks that reached no agent.
import type { Command } from 'commander';
import { CodemuxError } from '../protocol/errors';
import { asTitle } from '../protocol/text';
import { call } from './call';
import { JSON_OPTION, type JsonOption, present, say, table } from './output';

const ID = ['<id>', 'from codemux unsent list'] as const;

export function addUnsentCommands(program: Command): void {
  const unsent = program
    .command('unsent')
    .description('list, show, retry and discard the prompts that reached no agent');
  unsent
    .command('list', { isDefault: true })
    .description('list them, newest first')
    .option(...JSON_OPTION)
    .action(async (options: JsonOption) => {
      const listed = await call('task.unsent', {});
      const rows = listed.map(({ id, pane_ids, path, prompt }) => [id, pane_ids.join(',') || path, asTitle(prompt)]);
      present(options, listed, table(rows));
    });
  unsent
    .command('show')
    .description('print one, for example to pipe it into codemux start -')
    .argument(...ID)
    .action(async (id: string) => {
      const found = (await call('task.unsent', {})).find((one) => one.id === id);
      if (!found) throw new CodemuxError('not_found', `there is no unsent prompt ${id}; see codemux unsent list`);
      say(found.prompt);
    });
  unsent
    .command('retry')
    .description('start the agent again, in a pane where it ended before it took its prompt')
    .argument('<pane>', 'its id, such as w1:p1')
    .action(async (target: string) => void (await call('task.retry', { target })));
  unsent
    .command('discard')
    .description('forget one')
    .argument(...ID)
    .action(async (id: string) => void (await call('task.discard', { id })));
}
