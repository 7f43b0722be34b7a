// The interface by which an agent's module reports a session's context size, tokens and cost.
// `main/panes/usage/` adds up the reports.
import type { Source } from '../../status/signal';
import { type Payload, valuesAt } from './payload';

/** The fields mean the same as those of `Usage`. Leave out what the agent does not give. */
export interface Amounts {
  /** Includes `cached`, and the tokens written to a cache. */
  input?: number;
  cached?: number;
  /** Includes reasoning. */
  output?: number;
  costUsd?: number;
}

/** What one event or log line says. A field that is left out keeps its earlier value. */
export interface UsageReport {
  /** The tokens now in the main context. Null if that is no longer known, as after a compaction. Never a subagent's. */
  context?: number | null;
  /** The size of the context window. Null if that is no longer known. */
  window?: number | null;
  /** The agent's own totals for the whole session. Prefer these to `part`, since a missed report then loses nothing. */
  totals?: Amounts;
  /**
   * Set when the agent has reset its counters: its `totals` now continue from these lower amounts. Codemux adds the
   * difference to all later totals. This applies before the `totals` of the same report.
   */
  restartsFrom?: Amounts;
  /** A part of the totals, such as one message. It counts once: a later part with the same id replaces it. */
  part?: Amounts & { id: string };
}

/** A file of JSON lines that the agent appends to. It is read from its start, so a resumed session is counted whole. */
export interface UsageLog {
  file(session: NonNullable<Source['session']>, env: Record<string, string>): string | null;
  /** Only lines that match are parsed, since most of a log's bytes are the output of tools. */
  marker: RegExp;
  reportOf(line: Payload): UsageReport | null;
  /** The log is read for a chat too, whose session names no transcript. */
  inChats?: boolean;
}

/** The sources of usage for an agent in a terminal. A chat's driver emits a `usage` event instead. */
export interface UsageSource {
  /** Gets each hook that names the pane's session, whether or not the hook means anything for the status. */
  fromHook?(event: string, payload: Payload): UsageReport | null;
  log?: UsageLog;
  /** In place of a log: a small JSON file that the agent rewrites. */
  document?: Omit<UsageLog, 'marker'>;
}

export const isAmount = (value: unknown): value is number =>
  typeof value === 'number' && value >= 0 && value <= Number.MAX_SAFE_INTEGER;

/** The sum of the numbers at these paths, or undefined if there are none. */
export function sumAt(payload: Payload, ...paths: string[]): number | undefined {
  const amounts = paths.flatMap((path) => valuesAt(payload, path)).filter(isAmount);
  return amounts.length > 0 ? amounts.reduce((sum, amount) => sum + amount) : undefined;
}
