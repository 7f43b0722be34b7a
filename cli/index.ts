import { Command, CommanderError, Help } from 'commander';
import { codeOf, messageOf } from '../protocol/errors';
import { oneLine } from '../protocol/text';
import { VERSION } from '../protocol/version';
import { addAppCommands } from './app';
import { addBusCommands } from './bus';
import { addCompletionCommands } from './completions';
import { addConnectCommands } from './connect';
import { addDemoCommand } from './demo';
import { addDoctorCommand } from './doctor';
import { addDrivingCommands } from './drive';
import { addHookCommands } from './hooks';
import { addMonitorCommands } from './monitor';
import { addPaneCommands } from './pane';
import { addQuestionCommands } from './questions';
import { addRemoteCommands } from './remote';
import { addSkillCommands } from './skill';
import { addStatusCommands } from './status';
import { addTakeRequestCommand } from './take-request';
import { addWorkspaceCommands } from './workspace';

const FAILED = 1;
const WRONG_USAGE = 2;
const TIMED_OUT = 3;
const MAX_ERROR_CHARS = 2000;

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : WRONG_USAGE;
  if (codeOf(error) === 'invalid_request') return WRONG_USAGE;
  return codeOf(error) === 'timeout' ? TIMED_OUT : FAILED;
}

/** Without `[options]`, which nearly every command has, its description fits on the line. */
const termOf = (command: Command): string => new Help().subcommandTerm(command).replace(' [options]', '');

// It only told Electron to run this script, and must not reach the programs that this script starts.
delete process.env.ELECTRON_RUN_AS_NODE;
// The reader has had enough, as `head` has after its lines.
process.stdout.on('error', () => process.exit());

const program = new Command('codemux')
  .description('Run many coding agents at once, and see who is working, who is done and who needs you.')
  .version(VERSION)
  .enablePositionalOptions()
  .configureHelp({ subcommandTerm: termOf })
  .exitOverride();

const GROUPS = {
  'The app:': [addAppCommands, addDoctorCommand, addDemoCommand, addCompletionCommands],
  'Workspaces and panes:': [addWorkspaceCommands, addPaneCommands, addDrivingCommands],
  'Statuses:': [addStatusCommands, addBusCommands, addMonitorCommands],
  'Questions and notices:': [addQuestionCommands],
  'Setting up agents:': [addHookCommands, addSkillCommands, addTakeRequestCommand],
  'Phones and other machines:': [addRemoteCommands, addConnectCommands],
};
for (const [heading, adders] of Object.entries(GROUPS)) {
  program.commandsGroup(heading);
  for (const add of adders) add(program);
}

program.parseAsync(process.argv, { from: 'node' }).catch((error) => {
  // Commander has already printed its own.
  if (!(error instanceof CommanderError)) console.error(`codemux: ${oneLine(messageOf(error), MAX_ERROR_CHARS)}`);
  process.exitCode = exitCodeOf(error);
});
