import { create } from 'zustand';
import type { Scheme } from '../../../protocol/terminal';
import { core, onEvent, useConnection } from './connection';
import { useView, type ViewState } from './view';

/** A page that is being replaced can see the scheme flicker, which programs should not hear of. */
const SETTLES_MS = 200;

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

/** There are no settings until the core has answered. */
function schemeFor({ settings }: Partial<ViewState>): Scheme {
  if (settings && settings.theme !== 'system') return settings.theme;
  return systemIsDark.matches ? 'dark' : 'light';
}

export const useScheme = create<Scheme>(() => schemeFor({}));

/** Keeps the style sheets, the core and whoever subscribes on the scheme that the setting or else the system asks for. */
export function followScheme(): void {
  const paint = (scheme: Scheme) => document.documentElement.setAttribute('data-scheme', scheme);
  const choose = () => useScheme.setState(schemeFor(useView.getState()));
  const report = () => core.tell('window.scheme', { scheme: useScheme.getState() });
  // Before that the setting is unknown, and the system's scheme may not be the one in use.
  const reportIfAttached = () => useConnection.getState() === 'open' && report();
  paint(useScheme.getState());
  useScheme.subscribe(paint);
  useView.subscribe(choose);
  useScheme.subscribe(() => setTimeout(reportIfAttached, SETTLES_MS));
  onEvent('attached', report);
  window.addEventListener('focus', reportIfAttached);
  systemIsDark.addEventListener('change', choose);
}
