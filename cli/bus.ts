// The commands that put agents on the bus (the files that hold every agent's status), and follow it. None of them needs
// the app.
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { type Command, InvalidArgumentError } from 'commander';
import { HOOK_VARIABLES } from '../main/agents/names';
import type { Report } from '../main/features/bus/reports';
import { ancestorsOf, argvOf, refreshProcesses } from '../main/system/processes';
import { CodemuxError } from '../protocol/errors';
import { parseJson } from '../protocol/json';
import { MAX_HOOK_BYTES } from '../protocol/limits';
import { BUS_STATE } from '../protocol/status';
import { secondsAsMs, TARGET, wholeNumber } from './arguments';
import { loadBus } from './call';
import { JSON_OPTION, type JsonOption, present, say } from './output';

const STATES = [...Object.values(BUS_STATE), 'gone'];
/** `--state` also accepts a status's name, such as `review` for `done`. */
const SYNONYMS = new Map<string, string>(Object.entries(BUS_STATE));

/** The environment variables that the notifier sends with each hook. */
export const forwardedVariables = (): Record<string, string> =>
  Object.fromEntries(
    Object.entries(process.env).flatMap(([key, value]) =>
      HOOK_VARIABLES.includes(key) && value ? [[key, value]] : [],
    ),
  );

function stateNamed(word: string): string {
  const state = SYNONYMS.get(word) ?? word;
  if (STATES.includes(state)) return state;
  throw new InvalidArgumentError(`Give one of ${STATES.join(', ')}.`);
}

function name(word: string): string {
  if (/^[^\p{Cc}]{1,200}$/u.test(word) && word.trim()) return word;
  throw new InvalidArgumentError('Give 1 to 200 characters, on one line.');
}

function file(word: string): string {
  if (word.length <= 4096) return path.resolve(word);
  throw new InvalidArgumentError('Give a path of at most 4096 characters.');
}

async function report(options: Report): Promise<void> {
  if (options.state !== 'gone' && !options.agent)
    throw new CodemuxError('invalid_request', 'give --agent, unless the state is gone');
  if (options.pid) await refreshProcesses();
  await (await loadBus()).report({ ...options, herdrPane: process.env.HERDR_PANE_ID });
}

async function syncHerdr(options: JsonOption): Promise<void> {
  const agents = await (await loadBus()).syncHerdr();
  present(options, { agents }, `herdr has ${agents} ${agents === 1 ? 'agent' : 'agents'}.`);
}

async function takeHook(agent: string, runner: number, event: string | undefined): Promise<void> {
  // Read the ancestors first: a shell between the agent and the notifier exits when the notifier times out.
  const above = await ancestorsOf(runner);
  const ancestors = [{ pid: runner, argv: argvOf(runner) }, ...above];
  const body = await text(process.stdin);
  const payload = body.length <= MAX_HOOK_BYTES && parseJson(body);
  if (typeof payload !== 'object' || !payload)
    throw new CodemuxError('invalid_request', 'give a JSON object of at most 8 MiB');
  await (await loadBus()).hook(
    agent,
    {
      payload: { ...payload },
      event: event || undefined,
      env: forwardedVariables(),
    },
    ancestors,
  );
}

export function addBusCommands(program: Command): void {
  program
    .command('report')
    .description('put anything on the bus, or take it off')
    .requiredOption('--key <key>', 'what names it; a later report replaces this one', name)
    .option('--agent <kind>', 'what it is', name)
    .requiredOption('--state <state>', STATES.join(', '), stateNamed)
    .option('--title <text>', 'kept by later reports, as are --cwd, --pid and --transcript')
    .option('--detail <text>', 'the question, the failure or the result')
    .option('--cwd <folder>', 'where it runs', file)
    .option('--pid <pid>', 'the entry goes a minute after this process', wholeNumber(1, 2 ** 31 - 1))
    .option(
      '--ttl <seconds>',
      "until `working` becomes `unknown` (default: the kind's, or 900)",
      (word) => secondsAsMs(word) / 1000,
    )
    .option('--transcript <file>', 'where its conversation is', file)
    .option('--source <name>', 'who tells (default: manual)', name)
    .action(report);
  program
    .command('watch')
    .description('print the bus, or one entry, as a JSON line at the start and on every change')
    .argument('[target]', TARGET)
    .option('--json', 'accepted for symmetry: the lines are always JSON')
    .action(async (target: string | undefined) =>
      (await loadBus()).reader.watch(target, (data) => say(JSON.stringify(data))),
    );
  program
    .command('sync-herdr')
    .description("mirror herdr's agents on the bus, once")
    .option(...JSON_OPTION)
    .action(syncHerdr);
  // When the app is closed, the notifier (the script that posts an agent's hooks to the app) runs this command instead.
  program
    .command('take-hook', { hidden: true })
    .argument('<agent>')
    .argument('<pid>', "the notifier's parent", wholeNumber(0))
    .argument('[event]')
    .action(takeHook);
}
