// The seat of an agent that may move between a pane and Elsewhere while it waits, as when tmux changes windows.

import type { Manifests } from '../../agents/manifests';
import type { Hook } from '../../agents/shared/adapter';
import type { Manifest } from '../../agents/shared/manifest';
import type { Panes } from '../../panes/panes';
import type { Attribution } from '../attribution/attribution';
import type { HookRouter } from '../attribution/hook-router';
import type { LiveBus } from '../bus/live-bus';
import { busSeat } from './bus-seat';
import { paneSeat } from './pane-seat';
import { isOpen, type Seat } from './seat';

interface Dependencies {
  panes: Panes;
  bus: LiveBus;
  router: HookRouter;
  manifests: Manifests;
  attribution: Attribution;
}

export function movingSeat(deps: Dependencies, first: Seat, manifest: Manifest, hook: Hook): Seat {
  const { request } = first;
  const session = first.state()?.session?.id;
  let seat = first;

  function current(): Seat {
    if (!session || seat.state()?.session?.id === session) return seat;
    const pane = deps.panes.terminals().find(({ state }) => state.session?.id === session);
    const next = pane ? paneSeat(pane, manifest, hook, request) : busSeat(deps, manifest, hook, request);
    if (next && isOpen(next)) seat = next;
    return seat;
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
      let stopSeat = current().watch(onChange);
      const stopMoves = deps.attribution.shown.moved.on(() => {
        stopSeat();
        stopSeat = current().watch(onChange);
        onChange();
      });
      return () => {
        stopSeat();
        stopMoves();
      };
    },
  };
}
