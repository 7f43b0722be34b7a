// Whose hook this is, by the ancestors of the notifier. They live while it waits for the reply.
import { hasArgument, type Manifest, type Manifests } from '../agents/manifests';
import type { Ancestor } from '../system/processes';

export interface Lineage {
  /** The nearest process that is a known agent. */
  runner: (Ancestor & { manifest: Manifest }) | undefined;
  /** It was run by a process that serves many terminals, so its variables may be any of theirs. */
  isShared: boolean;
}

export function lineageOf(
  ancestors: Ancestor[],
  { daemon }: Manifest,
  paneRoot: number | undefined,
  manifests: Manifests,
): Lineage {
  const rootIndex = ancestors.findIndex(({ pid }) => pid === paneRoot);
  const [runner] = ancestors.slice(0, rootIndex + 1 || undefined).flatMap((ancestor) => {
    const manifest = manifests.runBy(ancestor.argv);
    return manifest ? { ...ancestor, manifest } : [];
  });
  // An agent inside tmux does not descend from its pane either, so descent decides only where nothing else does.
  const isOutside = ancestors.length > 0 && paneRoot !== undefined && rootIndex === -1;
  return { runner, isShared: !!daemon && (runner ? hasArgument(runner.argv, daemon.args) : isOutside) };
}
