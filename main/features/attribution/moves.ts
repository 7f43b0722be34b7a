// Takes an agent's status from a pane to the bus and back, when the pane ceases or begins to show that agent.

import type { TerminalPane } from '../../panes/terminal/terminal-pane';
import { hasUnseenResult } from '../../status/describe';
import { handoverOf } from '../../status/handover';
import { isBlocked } from '../../status/state';
import { isAlive, type ProcessRef, processInfo } from '../../system/processes';
import type { LiveBus } from '../bus/live-bus';
import { recordHandover, stateOf } from '../bus/outside-hooks';
import type { BusRecord } from '../bus/records';
import { usesDaemon } from './daemon-clients';
import type { ShownTerminal } from './shown-terminal';

/** The terminal of the pane's agent, unless that is the pane's own. */
function otherTerminalOf({ collector: { process }, pid, state }: TerminalPane): string | null {
  // The pane's own terminal is not known until its keeper answers.
  if (state.stall) return null;
  const tty = process && isAlive(process) && processInfo(process.pid)?.tty;
  return tty && tty !== (pid && processInfo(pid)?.tty) ? tty : null;
}

export const hasAgentOnOtherTerminal = (pane: TerminalPane): boolean => otherTerminalOf(pane) !== null;

/** Unless the pane's agent is still to be seen in `next`, it goes on under Elsewhere. */
export function moveOut(pane: TerminalPane, next: ShownTerminal | null, bus: LiveBus): void {
  const { collector, state, jobs, parts } = pane;
  const { process } = collector;
  const tty = otherTerminalOf(pane);
  if (!process || !tty || tty === next?.tty || next?.relays.includes(process.pid)) return;

  // The bus would never hear of the end of a job that only this pane follows.
  const handover = handoverOf({ ...state, tasks: state.tasks.filter(({ id }) => !jobs.processOf(id)) });
  const about = { process, isClient: usesDaemon(pane), title: pane.resumption.title, cwd: pane.cwd };
  if (state.session || state.turn || hasUnseenResult(state))
    bus.changeNow((records) => recordHandover(records, handover, about, parts.manifests));
  // The session still runs, so this pane must not offer to start it a second time.
  pane.resumption.forget();
  collector.movedOut();
  pane.publish();
}

function take(pane: TerminalPane, [name, record]: [string, BusRecord], process: ProcessRef, bus: LiveBus): void {
  pane.collector.movedIn(handoverOf(stateOf(record, pane.parts.manifests)), process);
  pane.resumption.followSession();
  pane.publish();
  bus.changeNow((records) => records.remove(name));
}

/** Has the pane speak for `next`, and takes up what the bus knows of the agent there. */
export function moveIn(pane: TerminalPane, next: ShownTerminal | null, bus: LiveBus): void {
  const before = pane.inner.current;
  pane.inner.current = next;
  const terminal = pane.ownTerminal;
  if (!terminal || terminal.exit || (!before && !next)) return;
  const shown = pane.inner.apply(terminal);
  if (next && next.tty !== before?.tty) pane.collector.switched(shown, next.relays);
  else pane.collector.changed(shown);

  const isThere = ([, { process }]: [string, BusRecord]) =>
    !!process && isAlive(process) && processInfo(process.pid)?.group === next?.foreground?.pid;
  // An agent starts before those that it runs.
  const [outermost] = (next?.foreground ? bus.agentRecords() : [])
    .filter(isThere)
    .sort(([, a], [, b]) => Number(a.process?.started) - Number(b.process?.started));
  const isNested = pane.state.session?.instance && pane.state.session.instance !== String(outermost?.[1].process?.pid);
  if (outermost?.[1].process && !isNested) take(pane, outermost, outermost[1].process, bus);
  else pane.publish();
}

/**
 * A daemon's session whose prompt Codemux did not see being typed, as with `tmux send-keys`, is first on the bus.
 * It is a pane's if that pane's client alone is busy in its folder, and it alone runs there. Tells whether any was.
 */
export function claimDaemonSessions(panes: TerminalPane[], bus: LiveBus): boolean {
  const isBusyUnheard = ({ state }: TerminalPane) => !state.turn && (state.spinning || isBlocked(state));
  const clients = panes.filter((pane) => usesDaemon(pane) && isBusyUnheard(pane));
  const claims = clients.filter((pane) => {
    const isSamePlace = (agent: string | null, cwd: string | undefined) =>
      agent === pane.state.agent && cwd === pane.cwd;
    const [session, another] = bus
      .agentRecords()
      .filter(([, { process, entry }]) => !process && isSamePlace(entry.agent, entry.cwd))
      .filter(([, { entry }]) => entry.status === 'working' || entry.status === 'permission');
    const hasRival = clients.some((other) => other !== pane && isSamePlace(other.state.agent, other.cwd));
    if (!session || another || hasRival || !pane.collector.process) return false;
    take(pane, session, pane.collector.process, bus);
    return true;
  });
  return claims.length > 0;
}
