// Which statuses need the user's attention, how a workspace is parked, and what an alert holds.

import type { PaneStatus, Status } from './status';
import { limitLine } from './usage-limit';

/** The statuses that ask for the user. Their cards are highlighted, and they count in the `Tally`. */
export const ASKING: readonly Status[] = ['permission', 'error', 'unknown', 'review'];

/** The status for which a pane wants the user, if it does. An unseen result beneath Monitoring counts as `review`. */
export function askingStatus({ status, unseen }: Pick<PaneStatus, 'status' | 'unseen'>): Status | null {
  if (ASKING.includes(status)) return status;
  return unseen ? 'review' : null;
}

/** There is an unseen result that the status alone does not show. */
export const hidesResult = ({ status, unseen }: { status: Status; unseen?: boolean }): boolean =>
  !!unseen && !ASKING.includes(status);

/**
 * The line of text for a pane in a list. If the Monitoring status hides an unseen result, the agent's final message is
 * shown in place of the monitor's reason. A usage limit is shown in place of its failure's text.
 */
export function lineOf(
  status: Pick<PaneStatus, 'status' | 'unseen' | 'detail' | 'last_words' | 'limit'>,
): string | null {
  if (status.limit && (status.status === 'error' || !status.detail)) return limitLine(status.limit);
  return (hidesResult(status) && status.last_words) || status.detail;
}

/** A workspace with a pane in one of these statuses cannot be parked, and wakes if it already is. */
export const WAKING: readonly Status[] = ['permission', 'working'];

/** A settled or snoozed workspace, whose card is folded into a row. Times are Unix milliseconds. */
export interface Parked {
  since: number;
  /** When its snooze ends; null for a settled workspace. */
  until: number | null;
}

/** The summary that the dock and the window's title show. It leaves out parked and muted workspaces. */
export interface Tally {
  /** How many panes, and questions from outside them, ask for the user. */
  count: number;
  /** That count by `askingStatus`, highest first. */
  asking: { status: Status; count: number }[];
  highest: Status;
}

export interface Alert {
  /** The id of its pane, or of its item in the inbox. A later alert with this id replaces the earlier. */
  id: string;
  /** The pane that a click on the alert shows. */
  pane_id: string | null;
  title: string;
  body: string;
  /** This only changes the text of an earlier alert, so it plays no sound. */
  update: boolean;
}

export const SIDEBAR_WIDTH = { min: 256, max: 480, initial: 300 };

const HOUR_MS = 3_600_000;
const MORNING = 9;
const EVENING = 18;

const dayAt = (now: Date, daysAhead: number, hour: number): number =>
  new Date(now.getFullYear(), now.getMonth(), now.getDate() + daysAhead, hour).getTime();

/** The preset snoozes, in local time. Late in the day, "This evening" is in the past. */
export const snoozesFrom = (now: Date) => [
  { id: 'hour', label: 'An hour', until: now.getTime() + HOUR_MS },
  { id: 'evening', label: 'This evening', until: dayAt(now, 0, EVENING) },
  { id: 'tomorrow', label: 'Tomorrow', until: dayAt(now, 1, MORNING) },
  { id: 'week', label: 'Next week', until: dayAt(now, (8 - now.getDay()) % 7 || 7, MORNING) },
];
