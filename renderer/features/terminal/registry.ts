// The terminals on screen. They live outside React, because splitting a pane rebuilds the component tree. This way a
// split moves the terminals and does not recreate them.

import { type Machine, perMachine } from '../machine/machine';
import { PaneTerminal } from './pane-terminal';

/** The mounted terminals, by pane id. */
const terminalsOf = perMachine(() => new Map<string, PaneTerminal>());

/**
 * Puts a pane's terminal into `container`. The function that it returns disposes of the terminal, unless the terminal
 * has been mounted somewhere else by the next microtask.
 */
export function mountTerminal(machine: Machine, paneId: string, container: HTMLElement): () => void {
  const terminals = terminalsOf(machine);
  const mounted = terminals.get(paneId) ?? new PaneTerminal(machine, paneId, container);
  terminals.set(paneId, mounted);
  mounted.enter(container);
  return () => {
    queueMicrotask(() => {
      if (mounted.element.isConnected || terminals.get(paneId) !== mounted) return;
      terminals.delete(paneId);
      mounted.dispose();
    });
  };
}

export const terminalOf = (machine: Machine, paneId: string): PaneTerminal | undefined =>
  terminalsOf(machine).get(paneId);
