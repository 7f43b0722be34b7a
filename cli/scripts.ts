// `codemux trust`, `setup` and `run`: a repository's commands, from its codemux.json.
import path from 'node:path';
import type { Command } from 'commander';
import { expandTilde } from '../main/system/home';
import { CodemuxError } from '../protocol/errors';
import { COMMANDS_FILE, listScripts, type ProjectCommands, shownCommand } from '../protocol/project-commands';
import { asDetail } from '../protocol/text';
import { by_agent, call, caller } from './call';
import { JSON_OPTION, type JsonOption, present, say } from './output';
import { namedWorkspace, WORKSPACE_ARGUMENT } from './workspace-argument';

const NAME_COLUMN_CHARS = 10;

const SETUP_ACTIONS = {
  retry: `read ${COMMANDS_FILE} again, and run its setup`,
  skip: 'end the set-up, and let the agent start without it',
  stop: 'end the set-up; the agent goes on waiting',
} as const;

function listing(found: Extract<ProjectCommands, { digest: string }>): string {
  const heading = found.state === 'suggested' ? `Suggested from ${found.source}:` : `${asDetail(found.file)}:`;
  // Every line of a command is indented, so that none can pass for a line of Codemux's own.
  const lines = listScripts(found.commands).flatMap(([name, command]) =>
    shownCommand(command)
      .split('\n')
      .map((line, index) => `  ${(index === 0 ? name : '').padEnd(NAME_COLUMN_CHARS)}${line}`),
  );
  return [heading, ...lines, ...found.notes].join('\n');
}

async function trust(dir: string, options: JsonOption & { show?: boolean; save?: boolean; revoke?: boolean }) {
  const folder = path.resolve(expandTilde(dir));
  if (options.revoke) await call('project.distrust', { path: folder });
  const found = await call('project.commands', { path: folder });
  if (options.revoke) return present(options, found, 'This repository’s commands will ask again before they run.');
  if (found.state === 'faulty') throw new CodemuxError('refused', found.fault);
  if (found.state === 'none') throw new CodemuxError('not_found', `there are no commands; write them in ${found.file}`);
  if (!options.json) say(listing(found));
  if (options.show) return present(options, found, found.state === 'accepted' ? 'Accepted.' : 'Not accepted.');
  if (found.state === 'suggested' && !options.save)
    throw new CodemuxError(
      'not_found',
      `there is no ${found.file}; add --save to save and accept the suggested commands`,
    );
  const accepted = await call('project.trust', { path: folder, digest: found.digest, caller, by_agent });
  present(
    options,
    accepted,
    found.state === 'suggested' ? `Saved as ${asDetail(found.file)}, and accepted.` : 'Accepted.',
  );
}

export function addScriptCommands(program: Command): void {
  program
    .command('trust')
    .description(`print the commands in a repository's ${COMMANDS_FILE}, and accept them`)
    .argument('[dir]', 'a folder of the repository', '.')
    .option('--show', 'only print them')
    .option('--save', `with no ${COMMANDS_FILE}, save the suggested commands as one`)
    .option('--revoke', 'take back every consent for this repository')
    .option(...JSON_OPTION)
    .action(trust);

  const setup = program.command('setup').description("retry, skip or stop a workspace's set-up");
  for (const action of ['retry', 'skip', 'stop'] as const) {
    setup
      .command(action)
      .description(SETUP_ACTIONS[action])
      .argument(...WORKSPACE_ARGUMENT)
      .option(...JSON_OPTION)
      .action(async (workspace_id: string | undefined, options: JsonOption) => {
        const state = await call(`setup.${action}`, namedWorkspace(workspace_id));
        if (action === 'retry' && state?.state === 'failed') throw new CodemuxError('refused', state.message);
        present(options, state, state?.message ?? 'The project has no set-up');
      });
  }

  program
    .command('run')
    .description("start the project's run command in its own pane, unless it runs already")
    .argument(...WORKSPACE_ARGUMENT)
    .option('--restart', 'end it first, if it runs')
    .option('--stop', 'end it')
    .option(...JSON_OPTION)
    .action(async (workspace_id: string | undefined, options: JsonOption & { restart?: boolean; stop?: boolean }) => {
      const { restart, stop } = options;
      if (stop) return present(options, await call('run.stop', namedWorkspace(workspace_id)));
      const started = await call('run.start', { ...namedWorkspace(workspace_id), restart });
      present(options, started, started.pane_id);
    });
}
