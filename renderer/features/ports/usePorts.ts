import { createStore, useStore } from 'zustand';
import type { Port } from '../../../protocol/ports';
import { useMachine } from '../machine/context';
import { perMachine } from '../machine/machine';

const NONE: Port[] = [];

/** A store of its own, so that the cards' subscriptions do not run at each change of a pane. */
const portsStoreOf = perMachine((machine) => {
  const store = createStore(() => machine.view.ports);
  machine.store.subscribe(({ ports }) => store.setState(ports, true));
  return store;
});

export const usePorts = (workspaceId: string): Port[] =>
  useStore(portsStoreOf(useMachine()), (ports) => ports[workspaceId] ?? NONE);
