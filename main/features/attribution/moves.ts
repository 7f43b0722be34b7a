// Moves an agent's status from a pane to the bus (which holds the statuses of agents outside the panes) when the pane
// stops showing that agent, and back when the pane shows it again.

import type { Manifests } from '../../agents/manifests';
import type { ShownTerminal } from '../../panes/terminal/inner-view';
import type { TerminalPane } from '../../panes/terminal/terminal-pane';
import { hasUnseenResult } from '../../status/describe';
import { handoverOf } from '../../status/handover';
import { isBlocked } from '../../status/state';
import { isAlive, type ProcessRef, processInfo } from '../../system/processes';
import type { LiveBus } from '../bus/live-bus';
import { recordHandover, stateOf } from '../bus/outside-hooks';
import type { BusRecord } from '../bus/records';
import { usesDaemon } from './daemon-clients';

export interface MoveParts {
  bus: LiveBus;
  manifests: Manifests;
}

/** The terminal that the pane's agent runs in. Null if that is the pane's own terminal. */
function otherTerminalOf({ agentProcess: process, pid, state }: TerminalPane): string | null {
  // The pane's own terminal is not known until the keeper (the process that holds the terminals) answers.
  if (state.stall) return null;
  const tty = process && isAlive(process) && processInfo(process.pid)?.tty;
  return tty && tty !== (pid && processInfo(pid)?.tty) ? tty : null;
}

export const hasAgentOnOtherTerminal = (pane: TerminalPane): boolean => otherTerminalOf(pane) !== null;

/** Moves the pane's agent to the bus, where it is listed under Elsewhere, unless `next` still shows it. */
export function moveOut(pane: TerminalPane, next: ShownTerminal | null, { bus, manifests }: MoveParts): void {
  const { state, agentProcess: process } = pane;
  const tty = otherTerminalOf(pane);
  if (!process || !tty || tty === next?.tty || next?.relays.includes(process.pid)) return;

  const handover = pane.handover();
  const about = { process, isClient: usesDaemon(pane), title: pane.view().title, cwd: pane.cwd };
  if (state.session || state.turn || hasUnseenResult(state))
    bus.changeNow((records) => recordHandover(records, handover, about, manifests));
  pane.releaseAgent();
}

const agentIn = ([name, record]: [string, BusRecord], process: ProcessRef, manifests: Manifests) => ({
  name,
  process,
  handover: handoverOf(stateOf(record, manifests)),
});

/** Makes the pane show the status of `next`, and takes over the bus's record of the agent that runs there. */
export function moveIn(pane: TerminalPane, next: ShownTerminal | null, { bus, manifests }: MoveParts): void {
  const isThere = ([, { process }]: [string, BusRecord]) =>
    !!process && isAlive(process) && processInfo(process.pid)?.group === next?.foreground?.pid;
  const findAgent = () => {
    // The outermost agent is the oldest, because it has started the others.
    const [outermost] = (next?.foreground ? bus.agentRecords() : [])
      .filter(isThere)
      .sort(([, a], [, b]) => Number(a.process?.started) - Number(b.process?.started));
    const isNested =
      pane.state.session?.instance && pane.state.session.instance !== String(outermost?.[1].process?.pid);
    return outermost?.[1].process && !isNested ? agentIn(outermost, outermost[1].process, manifests) : undefined;
  };
  const adopted = pane.showInner(next, findAgent);
  if (adopted) bus.changeNow((records) => records.remove(adopted.name));
}

/**
 * Moves daemon sessions from the bus to their panes, and tells whether any moved. A session starts on the bus if
 * Codemux did not see its prompt being typed, as with `tmux send-keys`. It belongs to a pane if it is the only active
 * session in that folder, and that pane has the only busy client there.
 */
export function claimDaemonSessions(panes: TerminalPane[], { bus, manifests }: MoveParts): boolean {
  const isBusyWithoutHooks = ({ state }: TerminalPane) => !state.turn && (state.spinning || isBlocked(state));
  const clients = panes.filter((pane) => usesDaemon(pane) && isBusyWithoutHooks(pane));
  const claims = clients.filter((pane) => {
    const isSamePlace = (agent: string | null, cwd: string | undefined) =>
      agent === pane.state.agent && cwd === pane.cwd;
    const [session, another] = bus
      .agentRecords()
      .filter(([, { process, entry }]) => !process && isSamePlace(entry.agent, entry.cwd))
      .filter(([, { entry }]) => entry.status === 'working' || entry.status === 'permission');
    const hasRival = clients.some((other) => other !== pane && isSamePlace(other.state.agent, other.cwd));
    if (!session || another || hasRival || !pane.agentProcess) return false;
    pane.adoptAgent(agentIn(session, pane.agentProcess, manifests));
    bus.changeNow((records) => records.remove(session[0]));
    return true;
  });
  return claims.length > 0;
}
