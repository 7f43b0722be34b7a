import type { BusEntry } from '../protocol/status';
import { limitLine } from '../protocol/usage-limit';
import { callOrRead } from './call';
import { type JsonOption, present, table, titleCell } from './output';

function limitCell({ resets_at: seconds, continued_by }: NonNullable<BusEntry['limit']>): string {
  const resets_at = seconds === undefined ? null : seconds * 1000;
  const line = limitLine({ resets_at, has_reset: Date.now() >= (resets_at ?? Infinity) });
  return continued_by ? `${line} · will continue` : line;
}

function detailCell({ status, unseen, detail, last_words, limit }: BusEntry): string {
  if (limit && (status === 'error' || !detail)) return limitCell(limit);
  // The statuses `review` and `error` already mean that a result is unseen, so they need no mark.
  const mark = unseen && status !== 'review' && status !== 'error' && '[unseen]';
  const text = last_words && last_words !== detail ? `${last_words} (watching: ${detail})` : detail;
  return [mark, text].filter(Boolean).join(' ');
}

export const entryTable = (entries: BusEntry[]): string =>
  table(
    entries.map((entry) => [
      entry.pane_id ?? entry.key,
      entry.status,
      entry.agent,
      titleCell(entry.title),
      detailCell(entry),
    ]),
  );

export async function listStatuses(options: JsonOption): Promise<void> {
  const bus = await callOrRead('status.list', {}, (reader) => reader.list());
  present(options, bus, entryTable(bus.sessions) || 'No agent is on the bus.');
}
