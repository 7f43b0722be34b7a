// Whose hook this is, by the processes between the notifier and the pane. They live while the notifier waits.
import { hasArgument, type Manifest, type Manifests } from '../agents/manifests';
import { argvOf, processInfo } from '../system/processes';

const MAX_GENERATIONS = 32;

export interface Lineage {
  /** The nearest process that is a known agent. */
  agent: { manifest: Manifest; pid: number; argv: string[] } | null;
  /** It descends from the pane that it names. One inside tmux does not, and is that pane's all the same. */
  isInPane: boolean;
}

export function lineageOf(notifier: number, paneRoot: number | undefined, manifests: Manifests): Lineage {
  let agent: Lineage['agent'] = null;
  let pid = processInfo(notifier)?.parent ?? 0;
  for (let generation = 0; pid > 1 && generation < MAX_GENERATIONS; generation++) {
    if (!agent) {
      const argv = argvOf(pid);
      const manifest = manifests.runBy(argv);
      agent = manifest ? { manifest, pid, argv } : null;
    }
    if (pid === paneRoot) return { agent, isInPane: true };
    // Only of a daemon does it matter where it comes from.
    if (agent && !agent.manifest.daemon) break;
    pid = processInfo(pid)?.parent ?? 0;
  }
  return { agent, isInPane: false };
}

export const isDaemons = ({ daemon }: Manifest, { agent, isInPane }: Lineage): boolean =>
  !!daemon && (agent ? hasArgument(agent.argv, daemon.args) : !isInPane);
