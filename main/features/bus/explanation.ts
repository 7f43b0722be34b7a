// Explains why an agent outside the panes has its status. The bus keeps only each agent's latest update.
import { seconds } from '../../../protocol/bus';
import type { BusEntry, Explanation } from '../../../protocol/status';
import { shortDuration } from '../../../protocol/text';

const SOURCES = new Map([
  ['self', 'its own hooks'],
  ['manual', '`codemux report`'],
]);

export function explainOutsider(entry: BusEntry, now: number): Explanation {
  const { key, agent, status, source, updated_at, stale_after = Infinity } = entry;
  const lastUpdate = `The last word of it came from ${SOURCES.get(source) ?? source}, ${shortDuration(now - updated_at * 1000)} ago`;
  return {
    key,
    pane_id: null,
    status,
    reason: `It runs outside Codemux. ${lastUpdate}${seconds(now) > stale_after ? ', and has gone stale' : ''}.`,
    agent,
    session_id: null,
    alert: null,
    evidence: [],
  };
}
