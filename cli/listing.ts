import type { BusEntry } from '../protocol/status';
import { callOrRead } from './call';
import { type JsonOption, present, table, titleCell } from './output';

export const entryTable = (entries: BusEntry[]): string =>
  table(
    entries.map(({ pane_id, key, status, agent, title, detail }) => [
      pane_id ?? key,
      status,
      agent,
      titleCell(title),
      detail,
    ]),
  );

export async function listStatuses(options: JsonOption): Promise<void> {
  const bus = await callOrRead('status.list', {}, (reader) => reader.list());
  present(options, bus, entryTable(bus.sessions) || 'No agent is on the bus.');
}
