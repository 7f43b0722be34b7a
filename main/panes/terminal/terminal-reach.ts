// What Stop can get hold of in a terminal.
import { descendantsOf, type ProcessInfo } from '../../system/processes';
import type { Reach } from '../monitors';
import type { TerminalPane } from './terminal-pane';

function endable({ terminal, collector, parts }: TerminalPane): ProcessInfo[] {
  const tree = terminal && !terminal.exit ? descendantsOf(terminal.pid) : [];
  const holder = terminal?.foreground;
  const agentPid = collector.process?.pid ?? (holder && parts.manifests.runBy(holder.argv) ? holder.pid : null);
  const sheltersAgent = ({ pid }: ProcessInfo) =>
    [{ pid }, ...descendantsOf(pid, tree)].some((member) => member.pid === agentPid);
  return tree.filter((process) => !sheltersAgent(process));
}

function interruptPlainCommand({ terminal, terminalId, state, busy, parts }: TerminalPane): boolean {
  if (!busy || state.agent !== null || parts.manifests.runBy(terminal?.foreground?.argv ?? [])) return false;
  parts.terminals.write(terminalId, '\x03');
  return true;
}

export const terminalReach = (pane: TerminalPane): Reach => ({
  endable: () => endable(pane),
  processOf: (taskId) => pane.jobs.processOf(taskId),
  interruptPlainCommand: () => interruptPlainCommand(pane),
});
