// `codemux doctor`, which prints what is wrong with the setup and how to fix it.
import { homedir } from 'node:os';
import type { Command } from 'commander';
import type { Check } from '../main/features/integrations/check';
import type { Diagnosis } from '../main/features/integrations/doctor';
import { codemuxHome, homePaths } from '../main/system/home';
import { CodemuxError } from '../protocol/errors';
import { asDetail, shortDuration } from '../protocol/text';
import { withTildes } from '../protocol/tildes';
import { untestedNote } from '../protocol/untested-note';
import { JSON_OPTION, type JsonOption, present, table } from './output';

type Agent = Diagnosis['agents'][number];

const MARKS = { ok: '✓', note: '!', fault: '✗' };

const yesOrNo = (fact: boolean | null) => (fact === null ? null : fact ? 'yes' : 'no');

/** An agent that reports no status has no hook to be heard. */
const awaitsFirstHook = ({ registered, hooked, fault, everywhere }: Agent) =>
  registered && !hooked && !fault && everywhere !== null;

function hooked(agent: Agent): string {
  const { hooked, registered, silent, fault, everywhere, uninstalled } = agent;
  if (hooked) return everywhere ? 'everywhere' : 'yes';
  if (awaitsFirstHook(agent)) return 'not heard yet';
  if (silent) return 'silent';
  if (registered && !fault) return 'plugin installed';
  return uninstalled ? 'uninstalled' : 'no';
}

const rowOf = (agent: Agent) => [
  agent.label,
  yesOrNo(agent.installed),
  agent.version,
  hooked(agent),
  yesOrNo(agent.trusted),
  yesOrNo(agent.answering?.on ?? null),
  agent.last_event && `${agent.last_event.event}, ${shortDuration(Date.now() - agent.last_event.at)} ago`,
];

function checksOf(agent: Agent): Check[] {
  const { agent: name, label, fault, advice, answering, restart } = agent;
  const checks: Check[] = [];
  if (fault) checks.push({ name, level: 'fault', detail: fault.cause, remedy: fault.remedy });
  if (agent.installed && awaitsFirstHook(agent)) {
    checks.push({
      name,
      level: 'note',
      detail: 'Hooks installed, not heard yet.',
      remedy: `Give ${label} a prompt in a pane.`,
    });
  }
  if (agent.newer_than_tested) checks.push({ name, level: 'note', detail: untestedNote(agent), remedy: null });
  if (advice) checks.push({ name, level: 'note', detail: advice, remedy: null });
  if (answering?.steps) checks.push({ name, level: 'note', detail: answering.steps, remedy: null });
  if (restart.length > 0) {
    const detail = `${label} was started before its hooks changed.`;
    checks.push({ name, level: 'note', detail, remedy: `Restart it in ${restart.join(', ')}.` });
  }
  return checks;
}

function linesOf(checks: Check[]): string {
  const width = Math.max(...checks.map(({ name }) => name.length));
  return checks
    .flatMap(({ name, level, detail, remedy }) => [
      `${MARKS[level]} ${name.padEnd(width)}  ${asDetail(detail)}`,
      ...(remedy ? [`  ${' '.repeat(width)}  ${asDetail(remedy)}`] : []),
    ])
    .join('\n');
}

async function doctor(options: JsonOption): Promise<void> {
  const { diagnose } = await import('../main/app/headless');
  const diagnosis = await diagnose(homePaths(codemuxHome()));
  const checks = [...diagnosis.checks, ...diagnosis.agents.flatMap(checksOf)];
  const agents = table([
    ['AGENT', 'INSTALLED', 'VERSION', 'HOOKED', 'TRUSTED', 'ANSWERING', 'LAST EVENT'],
    ...diagnosis.agents.map(rowOf),
  ]);
  const findings = withTildes(linesOf(checks), homedir());
  const verdict = diagnosis.ok ? ['Nothing is wrong.'] : [];
  present(options, diagnosis, [`Codemux ${diagnosis.version}`, agents, findings, ...verdict].join('\n\n'));
  if (diagnosis.ok) return;
  const faulty = new Set(checks.flatMap(({ name, level }) => (level === 'fault' ? name : [])));
  throw new CodemuxError('refused', `something is wrong with: ${[...faulty].join(', ')}; the remedies are above`);
}

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('say what is wrong and how to fix it')
    .option(...JSON_OPTION)
    .action(doctor);
}
