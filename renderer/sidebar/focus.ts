// A terminal keeps Tab for itself, so the sidebar has a key that leads into it, and arrow keys that walk it.
import type { KeyboardEvent } from 'react';
import { focusActiveTerminal } from '../terminal/registry';

export const SIDEBAR_ID = 'sidebar';

const buttons = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>(`#${SIDEBAR_ID} button`)];

export function focusSidebar(): void {
  const all = buttons();
  (all.find((button) => button.getAttribute('aria-current') === 'true') ?? all[0])?.focus();
}

export function walkSidebar(event: KeyboardEvent): void {
  const all = buttons();
  const index = all.indexOf(event.target as HTMLElement);
  if (index === -1) return;
  if (event.key === 'ArrowDown') all[index + 1]?.focus();
  else if (event.key === 'ArrowUp') all[index - 1]?.focus();
  else if (event.key === 'Escape') focusActiveTerminal();
  else return;
  event.preventDefault();
}
