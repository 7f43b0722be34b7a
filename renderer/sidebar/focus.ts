// A terminal keeps Tab for itself, so the sidebar has a key that leads into it, and arrow keys that walk it.
import type { WorkspaceView } from '../../protocol/view';
import { useView } from '../core/view';

export const SIDEBAR_ID = 'sidebar';

const within = (selector: string) => [...document.querySelectorAll<HTMLElement>(`#${SIDEBAR_ID} ${selector}`)];

/** The button of each listed workspace. */
export const openers = (): HTMLElement[] => within('[data-opens]');

/** Where the arrow keys stop. */
export const stops = (): HTMLElement[] =>
  within('button:is([data-opens], :not([tabindex="-1"]))').filter((button) => button.checkVisibility());

export function focusedWorkspace(): WorkspaceView | undefined {
  const focusedId = document.activeElement?.getAttribute('data-opens');
  return useView.getState().layout.workspaces.find(({ id }) => id === focusedId);
}

export function focusSidebar(): void {
  (openers().find(({ tabIndex }) => tabIndex === 0) ?? stops()[0])?.focus();
}

/** Runs what moves a workspace to another list. If it had the keyboard, the one that takes its place gets it. */
export async function keepingPlace(id: string, change: () => Promise<unknown>): Promise<void> {
  const index = focusedWorkspace()?.id === id ? openers().indexOf(document.activeElement as HTMLElement) : -1;
  await change();
  if (index === -1) return;
  // By the next frame React has drawn the new lists.
  requestAnimationFrame(() => document.activeElement === document.body && openers()[index]?.focus());
}
