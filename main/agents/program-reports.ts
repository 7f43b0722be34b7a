// Folds a terminal's program-status records into what they say of the pane.
import { asDetail } from '../../protocol/text';
import type { Happening, Report } from '../status/signal';
import type { StatusRecord } from '../terminals/program-status';
import type { Adapter } from './adapter';

const MOST_TELLING = ['working', 'error', 'done', 'idle'];

export const plainReport = ({ state, kind, message, title }: StatusRecord): Report => ({
  state,
  message: asDetail(message ?? title ?? '') || null,
  auth: kind === 'auth',
});

const childrenOf = (records: StatusRecord[]) => records.filter(({ id }) => id !== '');

/** An agent with an adapter has hooks that tell what its child records are. For others, a busy child is work. */
export function overallReport(records: StatusRecord[], adapter: Adapter | undefined): Report | null {
  const root = records.find(({ id }) => id === '');
  const blocked = root?.state === 'blocked' ? root : records.find(({ state }) => state === 'blocked');
  if (blocked) return plainReport(blocked);
  if (adapter) return root ? adapter.rootReport(root) : null;
  const [child] = MOST_TELLING.flatMap((state) => childrenOf(records).filter((record) => record.state === state));
  const telling = child?.state === 'working' && root?.state !== 'working' ? child : (root ?? child);
  return telling ? plainReport(telling) : null;
}

const differ = (a: unknown, b: unknown) => JSON.stringify(a) !== JSON.stringify(b);

export function reportHappenings(
  before: StatusRecord[],
  after: StatusRecord[],
  adapter: Adapter | undefined,
  known: boolean,
): Happening[] {
  const report = overallReport(after, adapter);
  const ended = childrenOf(before)
    .filter(({ id }) => !after.some((record) => record.id === id && record.state === 'working'))
    .map(({ id }): Happening => ({ type: 'taskEnded', id }));
  const monitors = (report?.state === 'watching' ? childrenOf(after) : []).map(
    ({ id, title }): Happening => ({
      type: 'taskStarted',
      task: { id, role: 'monitor', description: asDetail(title ?? 'a background task'), command: null },
    }),
  );
  const onlyChildChanged =
    differ(childrenOf(before), childrenOf(after)) && !differ(overallReport(before, adapter), report);
  const word: Happening = onlyChildChanged ? { type: 'activity', begins: false } : { type: 'reported', report, known };
  return [...monitors, word, ...ended];
}
