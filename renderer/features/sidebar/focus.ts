// Keyboard focus in the sidebar. A terminal consumes Tab, so a shortcut leads here, and the arrow keys move within it.
import type { RefCallback } from 'react';
import type { Machine } from '../machine/machine';

export const SIDEBAR_ID = 'sidebar';

const within = (selector: string) => [...document.querySelectorAll<HTMLElement>(`#${SIDEBAR_ID} ${selector}`)];

/** The button of each listed workspace. */
export const openButtons = (): HTMLElement[] => within('[data-opens]');

/** The buttons that the arrow keys move between. */
export const stops = (): HTMLElement[] =>
  within('button:is([data-opens], :not([tabindex="-1"]))').filter((button) => button.checkVisibility());

export function focusSidebar(): void {
  (openButtons().find(({ tabIndex }) => tabIndex === 0) ?? stops()[0])?.focus();
}

/**
 * A ref callback. When a focused button is removed, the workspace in its place, or else the last one, gets the focus.
 */
export const passFocusOn: RefCallback<HTMLElement> = (button) => () => {
  if (!button || button !== document.activeElement) return;
  const index = openButtons().indexOf(button);
  queueMicrotask(
    () => document.activeElement === document.body && (openButtons()[index] ?? openButtons().at(-1))?.focus(),
  );
};

export function scrollToWorkspace(machine: Machine, id: string): void {
  within(`[data-machine="${machine.id}"][data-workspace-id="${id}"]`)[0]?.scrollIntoView({ block: 'nearest' });
}
