import type { KeyboardEvent } from 'react';

/** Moves the focus between the list items inside an element, with the arrow keys, Home and End. */
export function moveFocusInRows(event: KeyboardEvent<HTMLElement>): void {
  const rows = [...event.currentTarget.querySelectorAll<HTMLElement>('li')];
  const index = rows.findIndex((row) => row.contains(document.activeElement));
  const steps: Record<string, number> = { ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: rows.length - 1 };
  const next = steps[event.key];
  if (next === undefined) return;
  event.preventDefault();
  rows[next]?.focus();
}
