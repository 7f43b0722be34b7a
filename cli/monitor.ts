// `codemux monitor`, with which an agent says that it has delivered its result, but is still watching something.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Command } from 'commander';
import { SandboxedError } from '../main/system/rpc/control-client';
import { CodemuxError, codeOf, messageOf } from '../protocol/errors';
import { formatMonitorRequest } from '../protocol/monitor-request';
import type { MonitorState } from '../protocol/status';
import { wholeNumber } from './arguments';
import { call, caller } from './call';
import { JSON_OPTION, type JsonOption, present, say } from './output';

interface Options extends JsonOption {
  paneId?: string;
  reason?: string;
  pid?: number;
}

const SIGNAL_EXIT_BASE = 128;

const paneOf = ({ paneId }: Options) => ({
  target: paneId ?? (caller ? undefined : process.env.CODEMUX_PANE_ID),
  caller,
});

export const monitorText = ({ pane_id, monitoring, reason }: MonitorState): string =>
  monitoring ? `${pane_id} is monitoring: ${reason}` : `${pane_id} is not monitoring.`;

const show = (options: Options, state: MonitorState) => present(options, state, monitorText(state));

async function change(action: 'start' | 'stop', options: Options): Promise<void> {
  const { reason, pid, paneId } = options;
  try {
    const pane = paneOf(options);
    show(
      options,
      await (action === 'start' ? call('monitor.start', { ...pane, reason, pid }) : call('monitor.clear', pane)),
    );
  } catch (error) {
    // A process id from inside a sandbox may mean nothing outside it.
    if (!(error instanceof SandboxedError) || !caller || pid || (paneId && paneId !== process.env.CODEMUX_PANE_ID))
      throw error;
    say(formatMonitorRequest({ action, caller, at: Date.now(), reason: reason ?? '' }));
    console.error('Codemux will read the line above from the output of this command, so do not redirect it.');
  }
}

async function run([program = '', ...args]: string[], options: Options): Promise<void> {
  const hold = { ...paneOf(options), pid: process.pid };
  const reason = options.reason ?? [program, ...args].join(' ');
  const shown = await call('monitor.start', { ...hold, reason }).catch((error) => {
    // Outside a Codemux pane, the command still runs, without monitoring.
    const isOutside = codeOf(error) === 'unavailable' || (codeOf(error) === 'not_found' && !options.paneId);
    if (!isOutside) throw error;
    console.error(`codemux: not shown as monitoring: ${messageOf(error)}`);
  });
  const child = spawn(program, args, { stdio: 'inherit' });
  for (const signal of ['SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  // The terminal sends SIGINT to the command too, so it is not forwarded.
  process.on('SIGINT', () => {});
  try {
    await once(child, 'exit');
  } catch (error) {
    throw new CodemuxError('not_found', `cannot run "${program}": ${messageOf(error)}`);
  } finally {
    if (shown) await call('monitor.clear', hold).catch(() => null);
  }
  process.exitCode = child.signalCode ? SIGNAL_EXIT_BASE + constants.signals[child.signalCode] : (child.exitCode ?? 1);
}

export function addMonitorCommands(program: Command): void {
  const monitor = program.command('monitor').description('mark a pane as watching something').enablePositionalOptions();
  const command = (name: string, description: string) =>
    monitor.command(name).description(description).option('--pane-id <pane>', 'default: this pane');
  const reason = ['--reason <text>', 'what is being watched'] as const;

  command('start', 'set the flag')
    .option(...reason)
    .option('--pid <pid>', 'remove it when this process ends', wholeNumber(1, 2 ** 31 - 1))
    .option(...JSON_OPTION)
    .action((options: Options) => change('start', options));
  command('status', 'show what is being watched')
    .option(...JSON_OPTION)
    .action(async (options: Options) => show(options, await call('monitor.get', paneOf(options))));
  command('stop', 'remove the flag')
    .option(...JSON_OPTION)
    .action((options: Options) => change('stop', options));
  command('run', 'run a command, with the flag set for as long as it runs')
    .argument('<command...>')
    .option(...reason)
    .passThroughOptions()
    .action(run);
}
