// Finds out which program would get the keys that are typed into a pane now.
import path from 'node:path';
import { CodemuxError, type Remedy } from '../../../protocol/errors';
import { isHeadless, type Manifests } from '../../agents/manifests';
import { argvOf, descendantsOf, inputOf, loadOpenFiles, type ProcessRef, processInfo } from '../../system/processes';
import type { Tracker } from '../evidence/tracker';
import type { PaneTerminal } from './pane-terminal';

/** What these checks read of a pane. */
export interface KeyTarget {
  id: string;
  tracker: Readonly<Pick<Tracker, 'state' | 'manifest'>>;
  terminal: PaneTerminal;
  manifests: Manifests;
  agentProcess(): ProcessRef | null;
}

const notReady = (message: string, remedy?: Remedy) => new CodemuxError('agent_not_ready', message, remedy);

/** Null when the keys are certain to reach the pane's agent. Otherwise the reason, with its remedy. */
export async function whyKeysMissAgent({
  id,
  tracker,
  terminal,
  agentProcess,
}: KeyTarget): Promise<CodemuxError | null> {
  const { state } = tracker;
  const noAgent = notReady(`no agent is ready in ${id}`, {
    cli: 'start one, or use --shell to run a command',
    window: 'start one first',
  });
  if (state.suspended) return notReady(`${state.agent} is suspended in ${id}; continue it with fg`);
  if (state.agent === null || !terminal.isBusy) return noAgent;
  if (terminal.inner.obstacle)
    return notReady(`keys may not reach ${state.agent} in ${id}: ${terminal.inner.obstacle}`);
  const { foreground } = terminal;
  const hasHeadlessArgument =
    !state.report && foreground && tracker.manifest && isHeadless(tracker.manifest, foreground.argv);
  if (state.session?.headless || hasHeadlessArgument) {
    return notReady(`${state.agent} runs without its interface in ${id}, and takes no prompt; wait until it ends`);
  }
  if (!foreground) return null;
  const process = agentProcess();
  const agent = process && processInfo(process.pid);
  return agent && !agent.stopped && agent.group === foreground.pid ? null : noAgent;
}

/** The name of a known agent in the foreground job, even if a wrapper hides that agent from the pane. */
export function agentInForeground({ terminal, manifests }: KeyTarget): string | undefined {
  const leader = terminal.foreground;
  if (!leader) return undefined;
  const job = descendantsOf(leader.pid).filter(({ group }) => group === leader.pid);
  const commands = [leader.argv, ...job.map(({ pid }) => argvOf(pid))];
  return commands.map((argv) => manifests.runBy(argv)?.agent).find((agent) => agent);
}

/**
 * Whether a child of the agent, such as an editor, reads the keyboard. This needs the agent's pid as a hook gave it,
 * because a pid from any other source may be a wrapper's.
 */
export async function childHasKeyboard({ tracker: { state }, agentProcess }: KeyTarget): Promise<boolean> {
  const pid = agentProcess()?.pid;
  if (!pid || String(pid) !== state.session?.instance) return false;
  // A child that runs the same program is the agent itself, which its launcher has started again with other options.
  const programOf = (one: number) => path.basename(argvOf(one)[0] ?? '');
  const children = descendantsOf(pid).flatMap((child) => (programOf(child.pid) === programOf(pid) ? [] : child.pid));
  await loadOpenFiles([pid, ...children]);
  const keyboard = inputOf(pid);
  return !!keyboard && children.some((child) => inputOf(child) === keyboard);
}
