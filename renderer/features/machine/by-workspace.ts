import { createStore, useStore } from 'zustand';
import { useMachine } from './context';
import { perMachine } from './machine';
import type { ViewState } from './view';

/**
 * Makes the hook that reads one workspace's entry in a part of the view. That part gets a store of its own, so that the
 * cards' subscriptions do not run at each change of a pane.
 */
export function hookByWorkspace<Entry>(select: (view: ViewState) => Record<string, Entry>) {
  const storeOf = perMachine((machine) => {
    const store = createStore(() => select(machine.view));
    machine.store.subscribe((view) => store.setState(select(view), true));
    return store;
  });
  return function useEntry(workspaceId: string): Entry | undefined {
    return useStore(storeOf(useMachine()), (entries) => entries[workspaceId]);
  };
}
