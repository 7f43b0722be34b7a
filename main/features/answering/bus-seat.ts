import { definitionOf } from '../../agents/definitions';
import type { Manifests } from '../../agents/manifests';
import type { Hook } from '../../agents/shared/adapter';
import { askerIn } from '../../agents/shared/asker';
import type { Manifest } from '../../agents/shared/manifest';
import type { HookRouter } from '../attribution/hook-router';
import { hasDied } from '../bus/folder';
import type { LiveBus } from '../bus/live-bus';
import { asRecorded, recordAnswer, recordsOf, stateOf } from '../bus/outside-hooks';
import { type Request, requestIn, type Seat } from './seat';

interface Dependencies {
  bus: LiveBus;
  router: HookRouter;
  manifests: Manifests;
}

/** Only while a request is open: an agent dies, and a dialog is accepted, without a hook. */
const LOOK_EVERY_MS = 500;

/** For an agent in another terminal. Null unless it is on the bus. */
export function busSeat(
  { bus, router, manifests }: Dependencies,
  manifest: Manifest,
  hook: Hook,
  known?: Request,
): Seat | null {
  const request = known ?? requestIn(manifest, asRecorded(hook));
  const [found] = recordsOf(bus.folder.records, manifest, hook);
  if (!request || !found) return null;
  const [name, { entry, process }] = found;
  const { key, scope } = request;

  function state() {
    const record = bus.folder.records.get(name);
    return record && !hasDied(record) ? stateOf(record, manifests) : null;
  }

  const answered = () => bus.update((records) => recordAnswer(records, name, { key, scope }, manifests));

  const session = state()?.session;
  const stateFile = () =>
    process && session && definitionOf(manifest.agent)?.adapter?.stateFile?.(process.pid, session);

  return {
    asker: {
      pane_id: null,
      key: entry.key,
      agent: manifest.agent,
      cwd: entry.cwd ?? null,
      ...askerIn(manifest, hook.payload),
    },
    request,
    state,
    answered,
    // With no report to outrank it, the request itself shows.
    hold: () => () => {},

    watch(onChange) {
      let hadDialog = stateFile() === 'dialog';
      const timer = setInterval(() => {
        const now = stateFile();
        if (hadDialog && now === 'busy') void answered();
        hadDialog ||= now === 'dialog';
        onChange();
      }, LOOK_EVERY_MS).unref();
      const stop = router.heard.on((heard) => !heard.pane && onChange());
      return () => {
        clearInterval(timer);
        stop();
      };
    },
  };
}
