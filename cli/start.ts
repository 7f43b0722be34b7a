// `codemux start`: a task in one step. It always prints JSON, and says on standard error what needs attention.
import path from 'node:path';
import { type Command, Option } from 'commander';
import { expandTilde } from '../main/system/home';
import type { Client } from '../protocol/client';
import { CodemuxError, codeOf, messageOf } from '../protocol/errors';
import { MAX_ATTEMPTS, MAX_TASK_PROMPT_BYTES, TASK_PROMPT_TOO_LONG } from '../protocol/limits';
import type { Params } from '../protocol/methods';
import { STATUSES } from '../protocol/status';
import type { Attempt } from '../protocol/tasks';
import { asDetail, shellQuote } from '../protocol/text';
import { secondsAsMs } from './arguments';
import { by_agent, caller, withApp } from './call';
import { FAILED, fail, NEEDS_USER, TIMED_OUT } from './exit';
import { readInput } from './input';
import { sayJson } from './output';
import { type Failure, failureOf } from './turn-failure';

/** With several attempts, the exit code is the first of these that one of them has. */
const EXIT_CODES = [FAILED, NEEDS_USER, TIMED_OUT];

interface Options {
  in: string;
  agent?: string[];
  model?: string[];
  mode?: string[];
  chat?: boolean;
  base?: string;
  branch?: string;
  here?: boolean;
  run?: boolean;
  wait?: boolean;
  timeout?: number;
}

const repeated = (value: string, earlier: string[] = []) => [...earlier, value];
const warn = (text: string) => console.error(`codemux: ${asDetail(text)}`);

function agentsOf({ agent: agents, model: models = [], mode: modes = [] }: Options) {
  const kinds = agents ?? [undefined];
  if (kinds.length > MAX_ATTEMPTS) throw new CodemuxError('limit', `a task takes at most ${MAX_ATTEMPTS} agents`);
  if ([models, modes].some(({ length }) => length > 1 && length !== kinds.length)) {
    throw new CodemuxError('invalid_request', 'give --model and --mode once for all agents, or once for each --agent');
  }
  return kinds.map((agent, index) => ({ agent, model: models[index] ?? models[0], mode: modes[index] ?? modes[0] }));
}

async function requestFor(given: string, options: Options): Promise<Params<'task.start'>> {
  const { chat, base, branch, here: in_place, run } = options;
  if (options.timeout !== undefined && !options.wait)
    throw new CodemuxError('invalid_request', '--timeout goes with --wait');
  const agents = agentsOf(options);
  const prompt = given === '-' ? await readInput(MAX_TASK_PROMPT_BYTES, TASK_PROMPT_TOO_LONG) : given;
  if (!prompt.trim()) throw new CodemuxError('empty_agent_prompt', 'the prompt is empty; give some text');
  const folder = path.resolve(expandTilde(options.in));
  return { prompt, path: folder, agents, chat, base, branch, in_place, run, caller, by_agent };
}

/**
 * Why the attempt's agent has not received its prompt, and the commands that fix that. A result
 * with exit code 0 is only a warning.
 */
async function obstacleTo(
  client: Client,
  { workspace_id, pane_id, agent, path: folder }: Attempt,
): Promise<Failure | null> {
  const [workspaces, unsent] = await Promise.all([client.call('workspace.list', {}), client.call('task.unsent', {})]);
  if (unsent.some(({ pane_ids }) => pane_ids.includes(pane_id))) {
    const { detail } = await client.call('status.get', { target: pane_id });
    const remedy = `look with codemux read ${pane_id}, and try again with codemux unsent retry ${pane_id}`;
    return {
      message: `${detail ?? `${agent} did not take its prompt.`} The prompt is kept; ${remedy}`,
      exitCode: FAILED,
    };
  }
  const setup = workspaces.find((workspace) => workspace.workspace_id === workspace_id)?.setup;
  const waits = `${agent} in ${pane_id} waits for its set-up, and its prompt is kept`;
  const skip = `codemux setup skip ${workspace_id}`;
  const look = setup?.pane_id ? `look with codemux read ${setup.pane_id}, then ` : '';
  switch (setup?.state) {
    case 'unaccepted':
      return {
        message: `${waits}. The user must accept the project's commands, in the window or with codemux trust ${shellQuote(folder)}`,
        exitCode: NEEDS_USER,
      };
    case 'failed':
      return {
        message: `${waits}. ${setup.message}; ${look}run codemux setup retry ${workspace_id} or ${skip}`,
        exitCode: FAILED,
      };
    case 'silent':
      return { message: `${waits}. ${setup.message}; ${look}keep waiting or run ${skip}`, exitCode: 0 };
    default:
      return null;
  }
}

async function awaitAttempt(client: Client, attempt: Attempt, timeoutMs: number | undefined): Promise<Failure | null> {
  const startedAt = Date.now();
  const rest = () => ({
    target: attempt.pane_id,
    timeout_ms: timeoutMs && Math.max(0, startedAt + timeoutMs - Date.now()),
  });
  try {
    for (;;) {
      const turn = failureOf(await client.call('task.wait', rest()));
      const failure = turn && ((await obstacleTo(client, attempt)) ?? turn);
      if (failure?.exitCode !== 0) return failure;
      // A set-up that prints nothing may only be slow.
      warn(failure.message);
      await client.call('status.wait', { ...rest(), until: STATUSES.filter((status) => status !== 'unknown') });
    }
  } catch (error) {
    if (codeOf(error) !== 'timeout') return { message: messageOf(error), exitCode: FAILED };
    return {
      message: `${messageOf(error)}; the task goes on, see codemux wait ${attempt.pane_id}`,
      exitCode: TIMED_OUT,
    };
  }
}

/** If creating a task fails, its prompt stays saved. This adds to the error how to get the prompt back. */
async function withKeptPrompt(client: Client, error: unknown, since: number): Promise<unknown> {
  if (!(error instanceof CodemuxError)) return error;
  const unsent = await client.call('task.unsent', {}).catch(() => null);
  const kept = unsent?.find(({ created_at, pane_ids }) => created_at >= since && pane_ids.length === 0);
  if (unsent && !kept) return error;
  const where = kept
    ? `codemux unsent show ${kept.id} prints the prompt`
    : 'once Codemux runs, see codemux unsent list';
  return new CodemuxError(error.code, `${error.message} (${where})`);
}

async function start(prompt: string, options: Options): Promise<void> {
  const request = await requestFor(prompt, options);
  await withApp(async (client) => {
    const since = Date.now();
    const { attempts, warnings } = await client.call('task.start', request).catch(async (error) => {
      throw await withKeptPrompt(client, error, since);
    });
    // Printed before any wait, so that a caller who gives up still has the ids.
    sayJson(attempts);
    warnings.forEach(warn);
    const found = await Promise.all(
      attempts.map((attempt) =>
        options.wait ? awaitAttempt(client, attempt, options.timeout) : obstacleTo(client, attempt),
      ),
    );
    const failures = found.filter((failure) => failure !== null);
    const exitCode = EXIT_CODES.find((code) => options.wait && failures.some((failure) => failure.exitCode === code));
    for (const { message } of failures) fail(message, exitCode ?? 0);
  });
}

export function addStartCommand(program: Command): void {
  program
    .command('start')
    .description('start a task: a worktree, its set-up, and an agent with this prompt')
    .argument(
      '<prompt>',
      'what the agent should do, or - for standard input; put -- before one that begins with a dash',
    )
    .option('--in <dir>', 'the project', '.')
    .option(
      '--agent <kind>',
      'repeat it for several attempts, each in its own worktree (default: the last one used)',
      repeated,
    )
    .option('--chat', 'in a chat pane, and not a terminal')
    .option('--base <ref>', "where the new branch starts (default: the remote's default branch, fetched first)")
    .option('--branch <name>', 'a new or an existing branch (default: a name made from the prompt)')
    .option('--model <name>', 'once for all agents, or once for each', repeated)
    .option(
      '--mode <mode>',
      'the permission mode, such as plan, ask or edit; once for all agents, or once for each',
      repeated,
    )
    .addOption(
      new Option('--here', 'in that folder itself, with no worktree and no set-up').conflicts(['base', 'branch']),
    )
    .option('--run', "also start the project's run command, after the set-up")
    .option('--wait', 'wait for every turn; exit 0 if all finished, 1 if one failed, 4 if one needs the user')
    .option('--timeout <seconds>', 'with --wait, then exit 3', secondsAsMs)
    .option('--json', 'accepted for symmetry: the output is always JSON')
    .action(start);
}
