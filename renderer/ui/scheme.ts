import { create } from 'zustand';
import type { Scheme } from '../../protocol/terminal';
import { core, onEvent } from '../core/connection';
import { useView, type ViewState } from '../core/view';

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
  paint(useScheme.getState());
  useScheme.subscribe(paint);
  useView.subscribe(choose);
  useScheme.subscribe(report);
  onEvent('attached', report);
  window.addEventListener('focus', report);
  systemIsDark.addEventListener('change', choose);
}
