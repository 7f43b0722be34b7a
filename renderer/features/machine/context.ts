// The React context that holds a machine, and the hooks that read its state.
import { createContext, useCallback, useContext, useSyncExternalStore } from 'react';
import { useStore } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import { paneIdsOf, type Tab } from '../../../protocol/layout';
import type { PaneView } from '../../../protocol/view';
import type { Machine } from './machine';
import { panesOf } from './selectors';
import type { ViewState } from './view';

/** Components keep state about their machine, so a provider needs a new `key` to switch to another machine. */
export const MachineContext = createContext<Machine | null>(null);

export function useMachine(): Machine {
  const machine = useContext(MachineContext);
  if (!machine) throw new Error('useMachine was called outside a MachineContext.');
  return machine;
}

export const useView = <Value>(select: (view: ViewState) => Value): Value => useStore(useMachine().store, select);

export const useConnection = () => useStore(useMachine().connection.state);

export const useLink = () => useStore(useMachine().connection.link);

/** The panes in these tabs. Unlike `useView`, it does no work when other panes change. */
export function usePanes(tabs: Tab[]): PaneView[] {
  const { store } = useMachine();
  const ids = useShallow((given: Tab[]) => given.flatMap(({ root }) => paneIdsOf(root)))(tabs);
  const subscribe = useCallback((onChange: () => void) => store.watchPanes(ids, onChange), [store, ids]);
  const select = useShallow((view: ViewState) => panesOf(view, tabs));
  return useSyncExternalStore(subscribe, () => select(store.getState()));
}
