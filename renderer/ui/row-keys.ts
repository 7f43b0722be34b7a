import type { KeyboardEvent } from 'react';

/** Passes the keyboard between the list items below an element, with the arrows, Home and End. */
export function walkRows(event: KeyboardEvent<HTMLElement>): void {
  const rows = [...event.currentTarget.querySelectorAll<HTMLElement>('li')];
  const index = rows.findIndex((row) => row.contains(document.activeElement));
  const steps: Record<string, number> = { ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: rows.length - 1 };
  const next = steps[event.key];
  if (next === undefined) return;
  event.preventDefault();
  rows[next]?.focus();
}
