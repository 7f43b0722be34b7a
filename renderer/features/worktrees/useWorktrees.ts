// Reads the list of worktrees and their sizes, only while the page is open.
import { useEffect, useRef, useState } from 'react';
import type { WorktreeListing } from '../../../protocol/worktrees';
import { useMachine, useView } from '../machine/context';
import { useQuery } from '../machine/useQuery';

/** Shows what is known at once, and again after the remotes have been fetched. */
export function useWorktrees() {
  const machine = useMachine();
  const [revision, setRevision] = useState(0);
  const openIds = useView((view) => view.layout.workspaces.map(({ id }) => id).join());
  const local = useQuery('worktree.list', {}, `${revision} ${openIds}`);
  const [warnings, setWarnings] = useState<string[]>([]);
  const refresh = () => setRevision((last) => last + 1);

  useEffect(() => {
    const leaving = new AbortController();
    machine.on('closed', refresh, leaving.signal);
    // The user may have committed or merged in another program.
    window.addEventListener('focus', refresh, { signal: leaving.signal });
    // A failure of the call also fails the list, which then says why.
    machine.client.call('worktree.fetch', {}).then(
      (fetched) => {
        setWarnings(fetched.warnings);
        refresh();
      },
      () => {},
    );
    return () => leaving.abort();
  }, []);

  const worktrees = local && 'value' in local ? local.value : undefined;
  return { worktrees, problem: local && 'problem' in local ? local.problem : null, warnings, refresh };
}

/** Bytes by path, or null where measuring failed. Worktrees are measured one at a time, and each only once. */
export function useSizes(worktrees: WorktreeListing[] = []): Map<string, number | null> {
  const machine = useMachine();
  const [sizes, setSizes] = useState(new Map<string, number | null>());
  const isMeasuring = useRef(false);
  const next = worktrees.find(({ path }) => !sizes.has(path))?.path;

  useEffect(() => {
    if (!next || isMeasuring.current) return;
    isMeasuring.current = true;
    const measured = machine.client.call('worktree.size', { path: next }).catch(() => ({ bytes: null }));
    void measured.then(({ bytes }) => {
      isMeasuring.current = false;
      setSizes((known) => new Map(known).set(next, bytes));
    });
  }, [next, sizes]);

  return sizes;
}
