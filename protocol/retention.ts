// How long closed things are kept, and how their size is shown.

export const CLOSED_KEPT_DAYS = 30;
export const WORKTREE_KEPT_DAYS = 7;
export const UNDO_KEPT_DAYS = 30;
export const DAY_MS = 86_400_000;

const UNITS = ['kB', 'MB', 'GB', 'TB'];

/** `12 kB`, `3.4 MB`. */
export function shownSize(bytes: number): string {
  const power = Math.min(Math.max(1, Math.floor(Math.log10(bytes || 1) / 3)), UNITS.length);
  const count = bytes / 1000 ** power;
  return `${count < 10 && power > 1 ? count.toFixed(1) : Math.round(count)} ${UNITS[power - 1]}`;
}

/** `7 days`, `1 day`. */
export function daysUntil(at: number): string {
  const days = Math.max(1, Math.round((at - Date.now()) / DAY_MS));
  return days === 1 ? '1 day' : `${days} days`;
}
