// Records the hooks of agents that no pane shows: those in other terminals, whose hooks were installed `--everywhere`,
// and those in a hidden window of a multiplexer.
// With the app closed each hook has a process of its own, so the status is computed each time by replaying the latest
// hooks.

import { isDeepStrictEqual } from 'node:util';
import type { Manifest, Manifests } from '../../agents/manifests';
import type { Hook } from '../../agents/shared/adapter';
import { pathAt } from '../../agents/shared/payload';
import { sessionOf } from '../../agents/translator';
import { Tracker } from '../../panes/evidence/tracker';
import { entryFrom } from '../../status/entry';
import { type Handover, movedIn } from '../../status/handover';
import type { Signal } from '../../status/signal';
import { initialState, type PaneState } from '../../status/state';
import { cwdOf, type ProcessRef, refOf } from '../../system/processes';
import { notFromFuture } from './clock-jumps';
import { hasDied } from './folder';
import { type BusRecord, type JournalEvent, type Records, recordName } from './records';

const HOOKS_KEPT = 60;
const TEXT_KEPT = 500;
const ITEMS_KEPT = 20;
const OUTPUT = /^(tool_response|toolResult)$/;

function clip(key: string, value: unknown): unknown {
  if (OUTPUT.test(key)) return undefined;
  if (typeof value === 'string') return value.length > TEXT_KEPT ? `${value.slice(0, TEXT_KEPT)}…` : value;
  return Array.isArray(value) ? value.slice(0, ITEMS_KEPT) : value;
}

export const asRecorded = (hook: Hook): Hook => JSON.parse(JSON.stringify(hook, clip));

/** Replays a journal through the reducer. `lastSignals` are the signals of its last hook. */
function replay(journal: JournalEvent[], agent: string, process: ProcessRef | undefined, manifests: Manifests) {
  const tracker = new Tracker(initialState(journal[0]?.t ?? 0), manifests);
  const caller = process && { pid: process.pid, headless: false };
  let lastSignals: Signal[] = [];
  for (const { t, hook, answered, handover } of journal) {
    tracker.dispatch(t, 'time passed', { type: 'tick' });
    if (hook) lastSignals = tracker.hook(t, agent, { ...hook, caller })?.signals ?? [];
    else if (handover) tracker.moved(t, 'it left its pane', (state) => movedIn(state, handover));
    else if (answered) tracker.dispatch(t, 'you answered', { type: 'requestClosed', ...answered });
    else tracker.dispatch(t, 'marked as seen', { type: 'dismissed' });
  }
  // With the app closed no process waits for a turn's delayed end, so it is applied at once.
  const endsAt = tracker.state.hintedEnd?.until ?? tracker.state.turn?.wakeBy;
  if (endsAt) tracker.dispatch(endsAt, 'time passed', { type: 'tick' });
  return { tracker, lastSignals };
}

export const stateOf = ({ entry, process, is_client, journal = [] }: BusRecord, manifests: Manifests): PaneState =>
  replay(journal, entry.agent ?? '', is_client ? undefined : process, manifests).tracker.state;

export const recordOfSession = (records: Records, session: string | null | undefined): BusRecord | undefined =>
  session ? [...records.all().values()].find((record) => record.entry.key === session && !hasDied(record)) : undefined;

const nameOf = (agent: string, id: string) => recordName(`hooks ${agent} ${id}`);
const idOf = ({ pid, started }: ProcessRef) => `${pid}-${started}`;

/** Puts an agent on the bus with the status that it had in its pane. */
export function recordHandover(
  records: Records,
  handover: Handover,
  { process, isClient, title, cwd }: { process: ProcessRef; isClient: boolean; title: string | null; cwd: string },
  manifests: Manifests,
): void {
  const agent = handover.saved.agent ?? '';
  const journal = [{ t: Date.now(), handover }];
  const derived = entryFrom(replay(journal, agent, undefined, manifests).tracker.state, `${agent}:${idOf(process)}`);
  const entry = { ...derived, agent, title: title ?? undefined, cwd, pid: process.pid };
  records.put(nameOf(agent, idOf(process)), { entry, process, is_client: isClient, journal });
}

/** The records of the running agent that sent the hook, each with its file name. */
export function recordsOf(records: Records, manifest: Manifest, hook: Hook): [string, BusRecord][] {
  const own = hook.caller && refOf(hook.caller.pid);
  const session = sessionOf(manifest, hook);
  const isSameAgent = ({ entry, process, journal = [] }: BusRecord) =>
    entry.agent === manifest.agent &&
    journal.length > 0 &&
    (own && process
      ? isDeepStrictEqual(own, process)
      : !!session &&
        (entry.key === session || journal.some((event) => event.hook && sessionOf(manifest, event.hook) === session)));
  return [...records.all()].filter(([, record]) => isSameAgent(record) && !hasDied(record));
}

export function recordAnswer(
  records: Records,
  name: string,
  answered: JournalEvent['answered'],
  manifests: Manifests,
): void {
  const before = records.get(name);
  if (!before?.journal) return;
  const record = { ...before, journal: [...before.journal, { t: Date.now(), answered }] };
  const { key, agent, title, cwd, pid } = before.entry;
  records.put(name, { ...record, entry: { ...entryFrom(stateOf(record, manifests), key), agent, title, cwd, pid } });
}

/**
 * Applies a hook to its agent's record. The notifier (the script that posts hooks) has a time limit, so on a busy
 * machine one hook may overtake another, or arrive too late for its agent's process to be found. The hook is then
 * matched to its agent by session id.
 */
export function recordHook(
  records: Records,
  manifest: Manifest,
  { caller, ...hook }: Hook,
  manifests: Manifests,
  at = Date.now(),
): void {
  const own = (caller && refOf(caller.pid)) ?? undefined;
  const session = sessionOf(manifest, hook);
  const earlier = recordsOf(records, manifest, { ...hook, caller });
  const before = earlier[0]?.[1];
  const process = own ?? earlier.find(([, record]) => record.process)?.[1].process;
  const id = process ? idOf(process) : session;
  if (!id) return;

  const event = { t: at, hook: asRecorded(hook) };
  const known = earlier.flatMap(([, record]) => notFromFuture(record, Date.now()).journal ?? []);
  // A keeper sends a hook again if the app died between recording it and confirming it.
  if (known.some((one) => isDeepStrictEqual(one, event))) return;
  const journal = [...known, event].sort((a, b) => a.t - b.t).slice(-HOOKS_KEPT);
  const is_client = !own && before?.is_client ? true : undefined;
  const { tracker, lastSignals } = replay(journal, manifest.agent, is_client ? undefined : process, manifests);
  const derived = entryFrom(tracker.state, before?.entry.key ?? `${manifest.agent}:${id}`);
  // A session that ends in mid-turn stays on the bus, as failed, until its process has exited.
  const hasEnded = lastSignals.some(({ type }) => type === 'sessionEnded') && !(process && derived.status === 'error');
  // A new idle session is recorded only if it has a process. Otherwise nothing would remove its record, and a daemon's
  // session may turn out to belong to a pane. A hosted session that has had no prompt is an unused spare.
  const stays = !hasEnded && ((!!process && !caller?.isHosted) || !!before || derived.status !== 'idle');
  const name = nameOf(manifest.agent, id);
  for (const [old] of earlier) if (old !== name || !stays) records.remove(old);
  if (!stays) return;

  const entry = {
    ...derived,
    agent: manifest.agent,
    title: (before?.entry.key === derived.key && before.entry.title) || (tracker.sessionTitle('') ?? undefined),
    cwd:
      pathAt(hook.payload, ...manifest.fields.cwd) ?? before?.entry.cwd ?? (process && cwdOf(process.pid)) ?? undefined,
    pid: process?.pid,
  };
  records.put(name, { entry, process, is_client, herdr_pane: hook.env.HERDR_PANE_ID, journal });
}
