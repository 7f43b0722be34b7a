// `codemux check`: runs the project's check on a workspace's files, and exits with its verdict.
import { type Command, Option } from 'commander';
import { CodemuxError } from '../protocol/errors';
import type { EventMessage } from '../protocol/messages';
import { COMMANDS_FILE, SCRIPT_VARIABLE } from '../protocol/project-commands';
import { call, withApp } from './call';
import { fail } from './exit';
import { JSON_OPTION, type JsonOption, present } from './output';
import { namedWorkspace, WORKSPACE_ARGUMENT } from './workspace-argument';

async function check(id: string | undefined, options: JsonOption & { stop?: boolean; send?: boolean }) {
  const workspace = namedWorkspace(id);
  if (options.stop) return present(options, await call('check.stop', workspace));
  if (options.send) {
    const sent = await call('check.send', workspace);
    return present(options, sent, `Sent to ${sent.pane_id}.`);
  }
  if (process.env[SCRIPT_VARIABLE] === 'check')
    throw new CodemuxError('refused', 'a check cannot start another check, which would wait for it for ever');
  const output = options.json ? process.stderr : process.stdout;
  const print = (message: EventMessage) => message.event === 'check.printed' && output.write(message.data.text);
  const verdict = await withApp((client) => client.call('check.run', { ...workspace, wait: true }), print);
  present(options, verdict, verdict.state === 'passed' ? verdict.message : '');
  if (verdict.state !== 'passed') fail(verdict.message);
}

export function addCheckCommand(program: Command): void {
  program
    .command('check')
    .description(`run the check of ${COMMANDS_FILE}; exit with 0 if it passes, and else with 1`)
    .argument(...WORKSPACE_ARGUMENT)
    .option('--stop', 'end the check that waits or runs')
    .addOption(new Option('--send', "send a failed check's output to the agent").conflicts('stop'))
    .option(...JSON_OPTION)
    .action(check);
}
