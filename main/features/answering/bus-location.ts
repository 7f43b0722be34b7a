import { definitionOf } from '../../agents/definitions';
import type { Manifests } from '../../agents/manifests';
import type { Hook } from '../../agents/shared/adapter';
import { askerIn } from '../../agents/shared/asker';
import type { Manifest } from '../../agents/shared/manifest';
import { environmentOf } from '../../system/processes';
import type { HookRouter } from '../attribution/hook-router';
import { hasDied } from '../bus/folder';
import type { LiveBus } from '../bus/live-bus';
import { asRecorded, recordAnswer, recordsOf, stateOf } from '../bus/outside-hooks';
import { type AgentLocation, type HookRequest, requestIn } from './location';

interface Dependencies {
  bus: LiveBus;
  router: HookRouter;
  manifests: Manifests;
}

/** No hook reports that an agent died or that its dialog was accepted, so this polls while a request is open. */
const POLL_MS = 500;

/**
 * The location of an agent in a terminal outside Codemux. Null unless the agent is on the bus (the files that hold
 * every agent's status).
 */
export function busLocation(
  { bus, router, manifests }: Dependencies,
  manifest: Manifest,
  hook: Hook,
  known?: HookRequest,
): AgentLocation | null {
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
    process &&
    session &&
    definitionOf(manifest.agent)?.adapter?.stateFile?.(process.pid, session, () => environmentOf(process.pid));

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
    // Nothing is needed: the bus has no terminal status report that could hide the open request.
    hold: () => () => {},

    watch(onChange) {
      let hadDialog = stateFile() === 'dialog';
      const timer = setInterval(() => {
        const now = stateFile();
        if (hadDialog && now === 'busy') void answered();
        hadDialog ||= now === 'dialog';
        onChange();
      }, POLL_MS).unref();
      const stop = router.afterHook.on(({ pane }) => !pane && onChange());
      return () => {
        clearInterval(timer);
        stop();
      };
    },
  };
}
