// Keyboard focus in the sidebar. A terminal consumes the Tab key, so the user reaches the sidebar with a shortcut, and
// then moves between its buttons with the arrow keys.
import type { RefCallback } from 'react';
import type { Machine } from '../machine/machine';

export const SIDEBAR_ID = 'sidebar';

const within = (selector: string) => [...document.querySelectorAll<HTMLElement>(`#${SIDEBAR_ID} ${selector}`)];

/** The buttons that open the listed workspaces, one for each. */
export const workspaceButtons = (): HTMLElement[] => within('[data-opens]');

/** The buttons that the arrow keys move between. */
export const arrowKeyTargets = (): HTMLElement[] =>
  within('button:is([data-opens], :not([tabindex="-1"]))').filter((button) => button.checkVisibility());

export function focusSidebar(): void {
  (workspaceButtons().find(({ tabIndex }) => tabIndex === 0) ?? arrowKeyTargets()[0])?.focus();
}

/**
 * A ref callback for a button in the sidebar. If the button is removed while it has the focus, the focus moves to the
 * workspace that takes its position in the list, or else to the last workspace.
 */
export const moveFocusOnRemoval: RefCallback<HTMLElement> = (button) => () => {
  if (!button || button !== document.activeElement) return;
  const index = workspaceButtons().indexOf(button);
  queueMicrotask(
    () => document.activeElement === document.body && (workspaceButtons()[index] ?? workspaceButtons().at(-1))?.focus(),
  );
};

export function scrollToWorkspace(machine: Machine, id: string): void {
  within(`[data-machine="${machine.id}"][data-workspace-id="${id}"]`)[0]?.scrollIntoView({ block: 'nearest' });
}
