import { useUi } from '../../ui/state';
import type { Machine } from './machine';

/** Tells the core whether the user is looking. */
export function reportPresence(machine: Machine): void {
  function report(): void {
    // A page hides the active pane, so a turn that ends behind it has not been seen.
    const covered = !!useUi.getState().page;
    const { hidden } = document;
    machine.client.tell('window.focus', { focused: document.hasFocus() && !hidden, covered, hidden });
  }
  machine.on('attached', report);
  window.addEventListener('focus', report);
  window.addEventListener('blur', report);
  document.addEventListener('visibilitychange', report);
  useUi.subscribe((ui, before) => ui.page !== before.page && report());
}
