// Reading, explaining and awaiting statuses.

import { type Command, InvalidArgumentError } from 'commander';
import { codemuxHome, homePaths } from '../main/system/home';
import { readUtf8 } from '../main/system/utf8';
import { CodemuxError, messageOf } from '../protocol/errors';
import { type Explanation, STATUSES, type Status } from '../protocol/status';
import { asTitle } from '../protocol/text';
import { OPTIONAL_TARGET, secondsAsMs, TARGET } from './arguments';
import { call, caller, callOrRead } from './call';
import { entryTable, listStatuses } from './listing';
import { JSON_OPTION, type JsonOption, present, say, table } from './output';

const EVIDENCE_SHOWN = 15;
/** `wait --until` also accepts the bus's names for these two statuses. */
const SYNONYMS = new Map([
  ['blocked', 'permission'],
  ['done', 'review'],
]);

function statusList(text: string): Status[] {
  return text.split(',').map((word) => {
    const status = STATUSES.find((known) => known === (SYNONYMS.get(word.trim()) ?? word.trim()));
    if (!status) throw new InvalidArgumentError(`"${word}" is not one of ${STATUSES.join(', ')}.`);
    return status;
  });
}

function explanationText({ key, pane_id, status, reason, evidence }: Explanation): string {
  const rows = evidence
    .slice(-EVIDENCE_SHOWN)
    .map(({ at, what, status, alert }) => [
      new Date(at).toTimeString().slice(0, 8),
      status,
      alert ? `${what}; alert: ${alert}` : what,
    ]);
  return `${pane_id ?? asTitle(key)}: ${status}. ${reason}\n\n${table(rows)}`.trimEnd();
}

async function showStatus(target: string | undefined, options: JsonOption): Promise<void> {
  if (target === undefined) return listStatuses(options);
  const entry = await callOrRead('status.get', { target }, (reader) => reader.get({ target }));
  present(options, entry, entryTable([entry]));
}

async function explain(target: string | undefined, options: JsonOption & { trace?: boolean }): Promise<void> {
  if (options.trace) {
    for (const line of await call('status.trace', { target, caller })) say(JSON.stringify(line));
    return;
  }
  const explanation = await call('status.explain', { target, caller });
  present(options, explanation, explanationText(explanation));
}

function readTrace(file: string): string {
  try {
    return readUtf8(file === '-' ? process.stdin.fd : file);
  } catch (error) {
    throw new CodemuxError('not_found', `cannot read the trace: ${messageOf(error)}`);
  }
}

async function replayTrace(file: string, { agent }: { agent: string }): Promise<void> {
  const { Manifests, parseTrace, replay } = await import('../main/app/headless');
  const manifests = new Manifests(homePaths(codemuxHome()).manifests);
  const { checkpoints } = replay(agent, parseTrace(readTrace(file)), manifests);
  for (const problem of manifests.problems) console.error(problem);
  for (const checkpoint of checkpoints) say(JSON.stringify(checkpoint));
}

async function wait(
  target: string | undefined,
  options: JsonOption & { until?: Status[]; blocked?: boolean; timeout?: number },
) {
  const until = options.blocked ? ['permission' as const, ...(options.until ?? [])] : options.until;
  const any = options.blocked && target === undefined;
  const request = { target, caller, until, any, timeout_ms: options.timeout };
  const startedAt = Date.now();
  const entry = await callOrRead('status.wait', request, (reader) =>
    reader.wait({ ...request, timeout_ms: options.timeout && Math.max(0, startedAt + options.timeout - Date.now()) }),
  );
  present(options, entry, entryTable([entry]));
}

async function markSeen(target: string | undefined, options: JsonOption & { all?: boolean }): Promise<void> {
  if (options.all && target !== undefined)
    throw new CodemuxError('invalid_request', 'give a target or --all, not both');
  if (!options.all && !target && !caller) throw new CodemuxError('invalid_request', 'give a target, or --all');
  const request = { target, caller, all: options.all };
  present(options, await callOrRead('status.seen', request, (reader) => reader.seen(request)));
}

export function addStatusCommands(program: Command): void {
  program
    .command('status')
    .alias('list')
    .description('list every agent, attention first, or show one')
    .argument('[target]', TARGET)
    .option(...JSON_OPTION)
    .action(showStatus);
  program
    .command('explain')
    .description('say why a pane or an agent has its status')
    .argument('[target]', OPTIONAL_TARGET)
    .option('--trace', 'print the evidence as a trace, without prompts or output')
    .option(...JSON_OPTION)
    .action(explain);
  program
    .command('replay')
    .description('run a trace through the real adapters and reducer, and print the status at each note')
    .argument('<file>', 'the trace, or - for standard input')
    .requiredOption('--agent <kind>', 'the agent that the trace is of')
    .option('--json', 'accepted for symmetry: the lines are always JSON')
    .action(replayTrace);
  program
    .command('wait')
    .description('wait until a turn settles or needs you')
    .argument('[target]', OPTIONAL_TARGET)
    .option('--until <statuses>', `any of ${STATUSES.join(',')}`, statusList)
    .option('--blocked', 'until it needs you; without a target, until any agent does')
    .option('--timeout <seconds>', 'then exit 3', secondsAsMs)
    .option(...JSON_OPTION)
    .action(wait);
  program
    .command('seen')
    .description('mark a result as looked at, or dismiss an unknown status')
    .argument('[target]', OPTIONAL_TARGET)
    .option('--all', 'every pane and entry')
    .option(...JSON_OPTION)
    .action(markSeen);
}
