// Whose hook this is, by the ancestors of the notifier. They live while it waits for the reply.
import type { Hook } from '../agents/adapter';
import { hasArgument, isHeadless, type Manifest, type Manifests } from '../agents/manifests';
import type { Ancestor } from '../system/processes';

export interface Lineage {
  /** The nearest process that is a known agent. */
  runner: number | undefined;
  /** Another agent has run it, having found it in this one's settings. */
  isForeign: boolean;
  /** It was run by a process that serves many terminals, so its variables may be any of theirs. */
  isShared: boolean;
  caller: Hook['caller'];
}

export function lineageOf(
  ancestors: Ancestor[],
  manifest: Manifest,
  paneRoot: number | undefined,
  manifests: Manifests,
): Lineage {
  const { daemon } = manifest;
  const rootIndex = ancestors.findIndex(({ pid }) => pid === paneRoot);
  const runner = ancestors.slice(0, rootIndex + 1 || undefined).find(({ argv }) => manifests.runBy(argv));
  // An agent inside tmux does not descend from its pane either, so descent decides only where nothing else does.
  const isOutside = ancestors.length > 0 && paneRoot !== undefined && rootIndex === -1;
  const isShared = !!daemon && (runner ? hasArgument(runner.argv, daemon.args) : isOutside);
  return {
    runner: runner?.pid,
    isForeign: !!runner && manifests.runBy(runner.argv) !== manifest,
    isShared,
    caller: runner && !isShared ? { pid: runner.pid, headless: isHeadless(manifest, runner.argv) } : undefined,
  };
}
