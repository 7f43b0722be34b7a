// Agents in other terminals, heard through hooks that were installed `--everywhere`.
// With the app closed each hook has a process of its own, so the status is worked out afresh from the latest hooks.
import type { Hook } from '../agents/adapter';
import type { Manifest, Manifests } from '../agents/manifests';
import { textAt } from '../agents/payload';
import { sessionOf } from '../agents/translator';
import { entryFrom } from '../status/entry';
import { initialState } from '../status/state';
import { Tracker } from '../status/tracker';
import { cwdOf, refOf } from '../system/processes';
import { type Heard, type Records, recordName } from './records';

const HOOKS_KEPT = 60;
const TEXT_KEPT = 500;
const ITEMS_KEPT = 20;
const OUTPUT = /^(tool_response|toolResult)$/;

function clip(key: string, value: unknown): unknown {
  if (OUTPUT.test(key)) return undefined;
  if (typeof value === 'string') return value.length > TEXT_KEPT ? `${value.slice(0, TEXT_KEPT)}…` : value;
  return Array.isArray(value) ? value.slice(0, ITEMS_KEPT) : value;
}

/** `isNews` is whether the last of them meant anything. */
function follow(journal: Heard[], agent: string, manifests: Manifests) {
  const tracker = new Tracker(initialState(journal[0]?.t ?? 0), manifests);
  let isNews = false;
  for (const { t, hook } of journal) {
    tracker.tell(t, 'time passed', { type: 'tick' });
    if (hook) isNews = tracker.hook(t, agent, hook) !== null;
    else tracker.tell(t, 'marked as seen', { type: 'dismissed' });
  }
  // Nobody may be there to wait for it.
  if (tracker.state.lull) tracker.tell(tracker.state.lull.until, 'time passed', { type: 'tick' });
  return { tracker, isNews };
}

export function recordHook(records: Records, manifest: Manifest, hook: Hook, manifests: Manifests): void {
  const process = (hook.caller && refOf(hook.caller.pid)) ?? undefined;
  const id = process ? `${process.pid}-${process.started}` : sessionOf(manifest, hook);
  if (!id) return;
  const fallbackKey = `${manifest.agent}:${id}`;
  const name = recordName(`hooks ${fallbackKey}`);
  const before = records.get(name);
  const journal = [...(before?.journal ?? []), { t: Date.now(), hook: JSON.parse(JSON.stringify(hook, clip)) }].slice(
    -HOOKS_KEPT,
  );
  const { tracker, isNews } = follow(journal, manifest.agent, manifests);
  if (isNews && tracker.state.agent === null) {
    records.remove(name);
    return;
  }
  const told = entryFrom(tracker.state, fallbackKey);
  // An event that means nothing yet may matter to a later one, but it proves no session.
  if (told.agent === null && !before && !process) return;
  const entry = {
    ...told,
    agent: manifest.agent,
    title: (before?.entry.key === told.key && before.entry.title) || (tracker.sessionTitle('') ?? undefined),
    cwd: textAt(hook.payload, 'cwd') ?? before?.entry.cwd ?? (process && cwdOf(process.pid)) ?? undefined,
    pid: process?.pid,
  };
  records.put(name, { entry, process, herdr_pane: hook.env.HERDR_PANE_ID, journal });
}
