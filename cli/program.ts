// The table of commands.
import { Command, CommanderError, Help } from 'commander';
import { VERSION } from '../protocol/version';
import { addAppCommands } from './app';
import { addBrowserCommands } from './browser';
import { addBusCommands } from './bus';
import { addCheckCommand } from './check';
import { addClosedCommands } from './closed';
import { addCompletionCommands } from './completions';
import { addConnectCommands } from './connect';
import { addDemoCommand } from './demo';
import { addDoctorCommand } from './doctor';
import { addDrivingCommands } from './drive';
import { WRONG_USAGE } from './exit';
import { addHookCommands } from './hooks';
import { addLandCommand } from './land';
import { addMcpCommands } from './mcp/commands';
import { addMonitorCommands } from './monitor';
import { addPaneCommands } from './pane';
import { addQuestionCommands } from './questions';
import { addRemoteCommands } from './remote';
import { addScriptCommands } from './scripts';
import { addSearchCommand } from './search';
import { addSkillCommands } from './skill';
import { addStartCommand } from './start';
import { addStatusCommands } from './status';
import { addTakeRequestCommand } from './take-request';
import { addTurnCommands } from './turns';
import { addUndoCommands } from './undo';
import { addUnsentCommands } from './unsent';
import { addWorkspaceCommands } from './workspace';
import { addWorktreeCommands } from './worktree';

/** A command's name in the help. `[options]` is left out, so that the description fits on the same line. */
const termOf = (command: Command): string => new Help().subcommandTerm(command).replace(' [options]', '');

const program = new Command('codemux')
  .description('Run many coding agents at once, and see who is working, who is done and who needs you.')
  .version(VERSION)
  .enablePositionalOptions()
  .configureHelp({ subcommandTerm: termOf })
  .exitOverride();

const GROUPS = {
  'The app:': [addAppCommands, addDoctorCommand, addDemoCommand, addCompletionCommands],
  'Tasks:': [addStartCommand, addUnsentCommands, addTurnCommands, addUndoCommands, addLandCommand, addWorktreeCommands],
  'Workspaces and panes:': [
    addWorkspaceCommands,
    addPaneCommands,
    addClosedCommands,
    addDrivingCommands,
    addSearchCommand,
  ],
  'A project’s commands:': [addScriptCommands, addCheckCommand],
  'The browser:': [addBrowserCommands],
  'Statuses:': [addStatusCommands, addBusCommands, addMonitorCommands],
  'Questions and notices:': [addQuestionCommands],
  'Setting up agents:': [addHookCommands, addSkillCommands, addMcpCommands, addTakeRequestCommand],
  'Phones and other machines:': [addRemoteCommands, addConnectCommands],
};
for (const [heading, adders] of Object.entries(GROUPS)) {
  program.commandsGroup(heading);
  for (const add of adders) add(program);
}

export async function runCommand(words: string[]): Promise<void> {
  try {
    await program.parseAsync(words, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    // Commander has already printed the error or the help.
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
  }
}
