import { useEffect } from 'react';
import { createStore, useStore } from 'zustand';
import type { Undo } from '../../../protocol/undo';
import { useMachine } from '../machine/context';
import { perMachine } from '../machine/machine';

const NONE: Undo[] = [];

/** Each hunk has a button, so all of them share one copy of a workspace's list. */
const listsOf = perMachine((machine) => {
  const store = createStore<Record<string, Undo[]>>(() => ({}));
  const followed = new Set<string>();
  const load = (workspace_id: string) =>
    machine.client.call('undo.list', { workspace_id }).then(
      (undos) => store.setState({ [workspace_id]: undos }),
      () => followed.delete(workspace_id),
    );
  machine.on('undo', ({ workspace_id }) => followed.has(workspace_id) && load(workspace_id));
  machine.on('attached', () => followed.forEach(load));
  function follow(workspaceId: string): void {
    if (!followed.has(workspaceId)) load(workspaceId);
    followed.add(workspaceId);
  }
  return { store, follow };
});

/** A workspace's undos that can be redone, oldest first. */
export function useUndos(workspaceId: string): Undo[] {
  const { store, follow } = listsOf(useMachine());
  useEffect(() => follow(workspaceId), [follow, workspaceId]);
  return useStore(store, (lists) => lists[workspaceId] ?? NONE);
}
