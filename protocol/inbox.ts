// Who is next: which statuses ask for the user, how a workspace is put aside, and what an alert says.
import type { PaneStatus, Status } from './status';

/** Their cards stand out, and they are counted. */
export const ASKING: readonly Status[] = ['permission', 'error', 'unknown', 'review'];

/** The status for which a pane wants the user, if it does. An unseen result beneath Monitoring counts as `review`. */
export function askingStatus({ status, unseen }: Pick<PaneStatus, 'status' | 'unseen'>): Status | null {
  if (ASKING.includes(status)) return status;
  return unseen ? 'review' : null;
}

/** There is an unseen result that the status alone does not tell of. */
export const hidesResult = ({ status, unseen }: { status: Status; unseen?: boolean }): boolean =>
  !!unseen && !ASKING.includes(status);

/** The line of text for a pane in a list. The last words of a hidden result matter more than what is watched. */
export const lineOf = (status: Pick<PaneStatus, 'status' | 'unseen' | 'detail' | 'last_words'>): string | null =>
  (hidesResult(status) && status.last_words) || status.detail;

/** A workspace with such a pane cannot be parked, and wakes if it is. */
export const WAKING: readonly Status[] = ['permission', 'working'];

/** A card that is folded into a row. Times are Unix milliseconds. */
export interface Parked {
  since: number;
  /** When its snooze ends; null for a settled workspace. */
  until: number | null;
}

/** What the dock and the window's title show, of the workspaces that are neither parked nor muted. */
export interface Tally {
  /** How many panes, and questions from outside them, ask for the user. */
  count: number;
  /** That count by `askingStatus`, highest first. */
  asking: { status: Status; count: number }[];
  highest: Status;
}

export interface Alert {
  /** That of its pane, or of its item in the inbox. A later alert with this id replaces the earlier. */
  id: string;
  /** What a click shows. */
  pane_id: string | null;
  title: string;
  body: string;
  /** New words for a condition that has had its alert, so no sound goes with them. */
  update: boolean;
}

export const SIDEBAR_WIDTH = { min: 256, max: 480, initial: 300 };

const HOUR_MS = 3_600_000;
const MORNING = 9;
const EVENING = 18;

const dayAt = (now: Date, daysAhead: number, hour: number): number =>
  new Date(now.getFullYear(), now.getMonth(), now.getDate() + daysAhead, hour).getTime();

/** The ready-made snoozes, by local time. Late in the day, this evening's is already over. */
export const snoozesFrom = (now: Date) => [
  { id: 'hour', label: 'An hour', until: now.getTime() + HOUR_MS },
  { id: 'evening', label: 'This evening', until: dayAt(now, 0, EVENING) },
  { id: 'tomorrow', label: 'Tomorrow', until: dayAt(now, 1, MORNING) },
  { id: 'week', label: 'Next week', until: dayAt(now, (8 - now.getDay()) % 7 || 7, MORNING) },
];
