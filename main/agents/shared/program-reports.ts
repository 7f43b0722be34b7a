// Folds a terminal's program-status records into what they say of the pane.
import { isDeepStrictEqual } from 'node:util';
import { asDetail } from '../../../protocol/text';
import type { Report, Signal, Task } from '../../status/signal';
import type { StatusRecord } from '../../terminals/program-status';
import type { Adapter } from './adapter';
import { causeOf } from './cause';

const MOST_TELLING = ['working', 'error', 'done', 'idle'];

export const plainReport = ({ state, kind, message, title }: StatusRecord): Report => ({
  state,
  message: state === 'error' && message ? causeOf(message) : asDetail(message ?? title ?? '') || null,
  auth: kind === 'auth',
});

const childrenOf = (records: StatusRecord[]) => records.filter(({ id }) => id !== '');
const idsOf = (items: { id: string }[]) => new Set(items.map(({ id }) => id));

/** An agent that reads its own reports has hooks that tell what its child records are. For others, a busy child is work. */
export function overallReport(records: StatusRecord[], adapter: Adapter | undefined): Report | null {
  const root = records.find(({ id }) => id === '');
  const blocked = root?.state === 'blocked' ? root : records.find(({ state }) => state === 'blocked');
  if (blocked) return plainReport(blocked);
  if (adapter?.rootReport) return root ? adapter.rootReport(root) : null;
  const [child] = MOST_TELLING.flatMap((state) => childrenOf(records).filter((record) => record.state === state));
  const telling = child?.state === 'working' && root?.state !== 'working' ? child : (root ?? child);
  return telling ? plainReport(telling) : null;
}

interface Reading {
  records: StatusRecord[];
  report: Report | null;
}

export function reportSignals(
  before: Reading,
  { records, report }: Reading,
  { known, hooked, tasks }: { known: boolean; hooked: boolean; tasks: Pick<Task, 'id'>[] },
): Signal[] {
  const [earlier, children] = [childrenOf(before.records), childrenOf(records)];
  // Each signal is a pass through the reducer, so there is none for the many parts that it would leave as they are.
  const open = idsOf(tasks);
  const live = idsOf(children.filter(({ state }) => state !== 'done' && state !== 'error'));
  const ended = earlier
    .filter(({ id }) => open.has(id) && !live.has(id))
    .map(({ id }): Signal => ({ type: 'taskEnded', id }));
  // A child that still works when its agent no longer does is only watching. After a restart nothing else tells.
  const hasSettled = hooked && report !== null && report.state !== 'working' && report.state !== 'blocked';
  const monitors = (hasSettled ? children.filter(({ id, state }) => state === 'working' && !open.has(id)) : []).map(
    ({ id, title }): Signal => ({
      type: 'taskStarted',
      task: { id, role: 'monitor', description: asDetail(title ?? 'a background task'), command: null },
    }),
  );
  const onlyChildChanged = !isDeepStrictEqual(earlier, children) && isDeepStrictEqual(before.report, report);
  const word: Signal = onlyChildChanged ? { type: 'activity', begins: false } : { type: 'reported', report, known };
  return [...monitors, word, ...ended];
}
