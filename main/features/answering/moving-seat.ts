// The seat of an agent that may move between a pane and Elsewhere while it waits, as when tmux changes windows.
import type { Hook } from '../../agents/shared/adapter';
import type { Manifest } from '../../agents/shared/manifest';
import type { Services } from '../../app/services';
import { busSeat } from './bus-seat';
import { paneSeat } from './pane-seat';
import { isOpen, type Seat } from './seat';

type Parts = Pick<Services, 'panes' | 'bus' | 'router' | 'manifests' | 'attribution'>;

export function movingSeat(services: Parts, first: Seat, manifest: Manifest, hook: Hook): Seat {
  const { request } = first;
  const session = first.state()?.session?.id;
  let seat = first;

  function current(): Seat {
    if (!session || seat.state()?.session?.id === session) return seat;
    const pane = services.panes.terminals().find(({ state }) => state.session?.id === session);
    const next = pane ? paneSeat(pane, manifest, hook, request) : busSeat(services, manifest, hook, request);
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
      const stopMoves = services.attribution.shown.moved.on(() => {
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
