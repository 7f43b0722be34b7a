import { useUi } from '../../ui/state';
import { core, onEvent } from './connection';

function report(): void {
  // A page hides the active pane, so a turn that ends behind it has not been seen.
  const covered = !!useUi.getState().page;
  core.tell('window.focus', { focused: document.hasFocus() && !document.hidden, covered });
}

/** Tells the core whether the user is looking. */
export function reportPresence(): void {
  onEvent('attached', report);
  window.addEventListener('focus', report);
  window.addEventListener('blur', report);
  document.addEventListener('visibilitychange', report);
  useUi.subscribe((ui, before) => ui.page !== before.page && report());
}
