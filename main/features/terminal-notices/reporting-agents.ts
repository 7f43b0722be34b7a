// An agent that reports its status gets its alerts from that, so its bells and notifications would be a second alert.
import { ASKING } from '../../../protocol/inbox';
import type { Manifests } from '../../agents/manifests';
import type { TerminalPane } from '../../panes/terminal/terminal-pane';
import { lastResult } from '../../status/state';
import { ancestorsOf, processInfo } from '../../system/processes';
import type { TerminalNotification } from '../../terminals/types';
import type { LiveBus } from '../bus/live-bus';

/** A bell this close to the end of a turn is about that turn, even if its agent has exited since. */
const SAME_MOMENT_MS = 2000;

interface Dependencies {
  manifests: Manifests;
  bus: LiveBus;
}

/** A multiplexer passes on the bells of windows that it does not show, and their agents are listed under Elsewhere. */
async function isFromHiddenWindow({ terminal }: TerminalPane, bus: LiveBus): Promise<boolean> {
  const shown = terminal.inner.visible?.find(({ isOnServer }) => isOnServer);
  const server = shown && processInfo(shown.pid)?.parent;
  if (!server) return false;
  for (const { pid, status } of bus.elsewhere()) {
    if (pid && ASKING.includes(status) && (await ancestorsOf(pid)).some((one) => one.pid === server)) return true;
  }
  return false;
}

export async function isFromReportingAgent(
  { at, foreground }: TerminalNotification,
  pane: TerminalPane,
  { manifests, bus }: Dependencies,
): Promise<boolean> {
  const { agent, suspended, session, report, hearing } = pane.state;
  if (agent !== null && !suspended && (session || report || hearing.lastWord === 'current')) return true;
  const result = lastResult(pane.state);
  const sender = foreground && manifests.runBy(foreground.argv)?.agent;
  if (result && (Math.abs(at - result.at) < SAME_MOMENT_MS || (sender === result.agent && agent === null && !!sender)))
    return true;
  return isFromHiddenWindow(pane, bus);
}
