// What the monitoring bar's Stop button can end in a terminal.
import type { Manifests } from '../../agents/manifests';
import { descendantsOf, type ProcessInfo, type ProcessRef } from '../../system/processes';
import type { StopTargets } from '../monitors';
import type { PaneTerminal } from './pane-terminal';

interface Parts {
  terminal: PaneTerminal;
  manifests: Manifests;
  hasAgent(): boolean;
  agentProcess(): ProcessRef | null;
  processOf(taskId: string): ProcessRef | undefined;
  pressCtrlC(): void;
}

export function terminalStopTargets({ terminal, manifests, ...parts }: Parts): StopTargets {
  const agentInForeground = () => (manifests.runBy(terminal.foreground?.argv ?? []) ? terminal.foreground : null);
  return {
    endable() {
      const { shown } = terminal;
      const tree = shown && !shown.exit ? descendantsOf(shown.pid) : [];
      const agent = parts.agentProcess() ?? agentInForeground();
      const isOrRunsAgent = ({ pid }: ProcessInfo) =>
        [{ pid }, ...descendantsOf(pid, tree)].some((member) => member.pid === agent?.pid);
      return tree.filter((process) => !isOrRunsAgent(process));
    },
    processOf: parts.processOf,
    interruptPlainCommand() {
      if (!terminal.isBusy || parts.hasAgent() || agentInForeground()) return false;
      parts.pressCtrlC();
      return true;
    },
  };
}
