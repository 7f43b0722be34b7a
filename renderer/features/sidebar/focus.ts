// A terminal keeps Tab for itself, so the sidebar has a key that leads into it, and arrow keys that walk it.
import type { RefCallback } from 'react';
import type { Machine } from '../machine/machine';

export const SIDEBAR_ID = 'sidebar';

const within = (selector: string) => [...document.querySelectorAll<HTMLElement>(`#${SIDEBAR_ID} ${selector}`)];

/** The button of each listed workspace. */
export const openers = (): HTMLElement[] => within('[data-opens]');

/** Where the arrow keys stop. */
export const stops = (): HTMLElement[] =>
  within('button:is([data-opens], :not([tabindex="-1"]))').filter((button) => button.checkVisibility());

export function focusSidebar(): void {
  (openers().find(({ tabIndex }) => tabIndex === 0) ?? stops()[0])?.focus();
}

/** A ref. When a button goes away with the keyboard on it, the workspace in its place, or else the last, gets it. */
export const passFocusOn: RefCallback<HTMLElement> = (button) => () => {
  if (!button || button !== document.activeElement) return;
  const index = openers().indexOf(button);
  queueMicrotask(() => document.activeElement === document.body && (openers()[index] ?? openers().at(-1))?.focus());
};

export function scrollToWorkspace(machine: Machine, id: string): void {
  within(`[data-machine="${machine.id}"][data-workspace-id="${id}"]`)[0]?.scrollIntoView({ block: 'nearest' });
}
