import { create } from 'zustand';
import type { Scheme } from '../../../protocol/terminal';
import type { Machine } from './machine';
import type { ViewState } from './view';

/**
 * The colour scheme can flicker while a page reloads. It is reported to the core after this delay, so that programs in
 * terminals are not told of the flicker.
 */
const REPORT_DELAY_MS = 200;

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

/** There are no settings until the core has answered. */
function schemeFor({ settings }: Partial<ViewState>): Scheme {
  if (settings && settings.theme !== 'system') return settings.theme;
  return systemIsDark.matches ? 'dark' : 'light';
}

export const useScheme = create<Scheme>(() => schemeFor({}));

/** Applies the colour scheme that this machine's theme setting, or else the system, asks for. */
export function followScheme(machine: Machine): void {
  const paint = (scheme: Scheme) => document.documentElement.setAttribute('data-scheme', scheme);
  const choose = () => useScheme.setState(schemeFor(machine.view));
  paint(useScheme.getState());
  useScheme.subscribe(paint);
  machine.store.subscribe(choose);
  systemIsDark.addEventListener('change', choose);
}

/** Tells a core which colour scheme the window uses, so that terminals can answer programs that ask for it. */
export function reportScheme(machine: Machine): void {
  const report = () => machine.client.tell('window.scheme', { scheme: useScheme.getState() });
  // Until the connection is open the theme setting is unknown, so the scheme may still change.
  const reportIfOpen = () => machine.connection.isOpen && report();
  useScheme.subscribe(() => setTimeout(reportIfOpen, REPORT_DELAY_MS));
  machine.on('attached', report);
  window.addEventListener('focus', reportIfOpen);
}
