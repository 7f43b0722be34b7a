// Combines a terminal's program-status records into one report and the signals for the pane.
import { isDeepStrictEqual } from 'node:util';
import { asDetail } from '../../../protocol/text';
import type { Report, Signal, Task } from '../../status/signal';
import type { StatusRecord } from '../../terminals/program-status';
import type { Adapter } from './adapter';
import { causeOf } from './cause';

const STATES_BY_PRIORITY = ['working', 'error', 'done', 'idle'];

export const plainReport = ({ state, kind, message, title }: StatusRecord): Report => ({
  state,
  message: state === 'error' && message ? causeOf(message) : asDetail(message ?? title ?? '') || null,
  auth: kind === 'auth',
  ...(state === 'blocked' && !kind && { menu: true }),
});

const childrenOf = (records: StatusRecord[]) => records.filter(({ id }) => id !== '');
const idsOf = (items: { id: string }[]) => new Set(items.map(({ id }) => id));

/**
 * Combines a terminal's program-status records into one report. A busy child record counts as work, unless the adapter
 * has `rootReport`: for such an agent, the hooks say what its children are.
 */
export function overallReport(records: StatusRecord[], adapter: Adapter | undefined): Report | null {
  const root = records.find(({ id }) => id === '');
  const blocked = root?.state === 'blocked' ? root : records.find(({ state }) => state === 'blocked');
  if (blocked) return plainReport({ ...blocked, message: adapter?.dialogText?.(blocked) ?? blocked.message });
  if (adapter?.rootReport) return root ? adapter.rootReport(root) : null;
  const [child] = STATES_BY_PRIORITY.flatMap((state) => childrenOf(records).filter((record) => record.state === state));
  const deciding = child?.state === 'working' && root?.state !== 'working' ? child : (root ?? child);
  return deciding ? plainReport(deciding) : null;
}

interface ReportedState {
  records: StatusRecord[];
  report: Report | null;
}

export function reportSignals(
  before: ReportedState,
  { records, report }: ReportedState,
  { known, hooked, tasks }: { known: boolean; hooked: boolean; tasks: Pick<Task, 'id'>[] },
): Signal[] {
  const [earlier, children] = [childrenOf(before.records), childrenOf(records)];
  // Each signal costs a pass through the reducer, so only the child records that change something get one.
  const open = idsOf(tasks);
  const live = idsOf(children.filter(({ state }) => state !== 'done' && state !== 'error'));
  const ended = earlier
    .filter(({ id }) => open.has(id) && !live.has(id))
    .map(({ id }): Signal => ({ type: 'taskEnded', id }));
  // A child that still works after its agent has finished is a monitor. After a restart, this is the only way to know.
  const hasFinished = hooked && report !== null && report.state !== 'working' && report.state !== 'blocked';
  const monitors = (hasFinished ? children.filter(({ id, state }) => state === 'working' && !open.has(id)) : []).map(
    ({ id, title }): Signal => ({
      type: 'taskStarted',
      task: { id, role: 'monitor', description: asDetail(title ?? 'a background task'), command: null },
    }),
  );
  const onlyChildChanged = !isDeepStrictEqual(earlier, children) && isDeepStrictEqual(before.report, report);
  const main: Signal = onlyChildChanged ? { type: 'activity', begins: false } : { type: 'reported', report, known };
  return [...monitors, main, ...ended];
}
