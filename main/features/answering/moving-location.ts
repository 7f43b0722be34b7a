// The location of an agent that may move between a pane and the sidebar's Elsewhere list while it waits, as when tmux
// changes windows.

import type { Manifests } from '../../agents/manifests';
import type { Hook } from '../../agents/shared/adapter';
import type { Manifest } from '../../agents/shared/manifest';
import type { Panes } from '../../panes/panes';
import type { Attribution } from '../attribution/attribution';
import type { HookRouter } from '../attribution/hook-router';
import type { LiveBus } from '../bus/live-bus';
import { busLocation } from './bus-location';
import { type AgentLocation, isOpen } from './location';
import { paneLocation } from './pane-location';

interface Dependencies {
  panes: Panes;
  bus: LiveBus;
  router: HookRouter;
  manifests: Manifests;
  attribution: Attribution;
}

export function movingLocation(
  deps: Dependencies,
  first: AgentLocation,
  manifest: Manifest,
  hook: Hook,
): AgentLocation {
  const { request } = first;
  const session = first.state()?.session?.id;
  let location = first;

  function current(): AgentLocation {
    if (!session || location.state()?.session?.id === session) return location;
    const pane = deps.panes.terminals().find(({ state }) => state.session?.id === session);
    const next = pane ? paneLocation(pane, manifest, hook, request) : busLocation(deps, manifest, hook, request);
    if (next && isOpen(next)) location = next;
    return location;
  }

  return {
    get asker() {
      return current().asker;
    },
    request,
    state: () => current().state(),
    hold: () => current().hold(),
    answered: () => current().answered(),

    watch(onChange) {
      let stopWatching = current().watch(onChange);
      const stopMoves = deps.attribution.shown.moved.on(() => {
        stopWatching();
        stopWatching = current().watch(onChange);
        onChange();
      });
      return () => {
        stopWatching();
        stopMoves();
      };
    },
  };
}
