// The rules for reading the bus, the list of every agent's status. The app, the CLI and the window share them.
import { CodemuxError } from './errors';
import { BUS_VERSION, type Bus, type BusEntry, byPriority, type Status } from './status';
import { oneLine } from './text';

const CANDIDATE_TITLE_CHARS = 30;

export const seconds = (ms: number): number => Math.floor(ms / 1000);

/** An entry, with the other names that a command's target can match. */
export interface NamedEntry extends BusEntry {
  terminal_id?: string;
  name?: string;
}

export const asUnknown = <Entry extends BusEntry>(entry: Entry): Entry => ({
  ...entry,
  state: 'unknown',
  status: 'unknown',
});

/** The entry as it reads at `now`: `unknown` once it has gone stale. */
export const effective = <Entry extends BusEntry>(entry: Entry, now: number): Entry =>
  seconds(now) > (entry.stale_after ?? Infinity) ? asUnknown(entry) : entry;

const collator = new Intl.Collator('en', { numeric: true });
const byAttention = (a: BusEntry, b: BusEntry) =>
  byPriority(a.status, b.status) ||
  Number(b.unseen) - Number(a.unseen) ||
  Number(!a.pane_id) - Number(!b.pane_id) ||
  collator.compare(a.pane_id ?? a.key, b.pane_id ?? b.key);

export const withoutNames = ({ terminal_id, name, ...entry }: NamedEntry): BusEntry => entry;

/** Every agent once, most urgent first. A plain shell is listed only while it has a status to show. */
export function busOf(entries: NamedEntry[], now: number): Bus {
  const keys = new Set<string>();
  const panesFirst = [...entries.filter(({ pane_id }) => pane_id), ...entries.filter(({ pane_id }) => !pane_id)];
  const sessions = panesFirst
    .filter(({ agent, status }) => agent !== null || status !== 'idle')
    .flatMap((entry) => {
      // One session can be resumed in two panes, and keys must be unique.
      const key = keys.has(entry.key) ? entry.pane_id : entry.key;
      if (key === undefined) return [];
      keys.add(key);
      return { ...withoutNames(entry), key };
    });
  return { version: BUS_VERSION, updated_at: seconds(now), sessions: sessions.sort(byAttention) };
}

const describeCandidate = ({ pane_id, key, status, title }: NamedEntry) =>
  `${pane_id ?? key} (${status}${title ? `, "${oneLine(title, CANDIDATE_TITLE_CHARS)}"` : ''})`;

/** The one entry that a target means. It never guesses: several matches are refused, and listed. */
export function pickTarget<Entry extends NamedEntry>(
  target: string,
  entries: Entry[],
  kindOf: (name: string) => string,
): Entry {
  const tests: ((entry: Entry) => boolean)[] = [
    ({ pane_id, terminal_id }) => pane_id === target || terminal_id === target,
    ({ key, pane_id }) => key === target && !!pane_id,
    ({ key }) => key === target,
    ({ name }) => name?.toLowerCase() === target.toLowerCase(),
    ({ agent }) => agent !== null && kindOf(agent) === kindOf(target),
  ];
  const matches = tests.map((test) => entries.filter(test)).find((found) => found.length > 0) ?? [];
  const [only, ...others] = matches;
  if (!only)
    throw new CodemuxError('not_found', `no pane, name or agent matches "${target}"`, { cli: 'see codemux pane list' });
  if (others.length === 0) return only;
  const listed = matches.map(describeCandidate).join(', ');
  throw new CodemuxError(
    'ambiguous',
    `"${target}" matches ${listed}; give one ${matches.every(({ pane_id }) => pane_id) ? 'pane id' : 'of those'}`,
  );
}

/** What `wait` waits for by default: the turn has settled, needs the user, or has gone silent. */
export const NOT_WORKING: Status[] = ['permission', 'error', 'unknown', 'monitoring', 'review', 'idle'];
