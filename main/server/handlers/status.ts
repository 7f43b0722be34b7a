import { STATUSES } from '../../../protocol/status';
import { busOf, entryOf } from '../../panes/bus';
import type { Monitors } from '../../panes/monitors';
import type { Targeted } from '../../panes/targets';
import { patienceOf, until, untilPane } from '../../panes/wait';
import type { Services } from '../../services';
import type { Handlers } from '../connection';

/** The turn has settled, or needs the user. */
const NOT_WORKING = STATUSES.filter((status) => status !== 'working');

export function statusHandlers({ panes, router, resolve }: Services) {
  const withMonitors = async (request: Targeted, act: (monitors: Monitors) => unknown) => {
    const { monitors } = resolve(request);
    await act(monitors);
    return monitors.state();
  };

  return {
    'status.list': () => busOf(panes.all(), router.elsewhere.entries()),
    'status.get': (request) => entryOf(resolve(request)),
    'status.explain': (request) => {
      const pane = resolve(request);
      const { status, reason, agent } = pane.view().status;
      const { session, alert } = pane.state;
      return {
        pane_id: pane.id,
        status,
        reason,
        agent,
        session_id: session?.id ?? null,
        alert,
        evidence: pane.tracker.evidence,
      };
    },
    'status.trace': (request) => {
      const { tracker, state } = resolve(request);
      const lines = [...tracker.trace, { t: Date.now(), kind: 'note', why: `Codemux showed ${state.shown.status}` }];
      const start = lines[0]?.t ?? 0;
      return lines.map((line) => ({ ...line, t: line.t - start }));
    },
    'status.wait': (request, { signal }) => {
      const wanted = request.until ?? NOT_WORKING;
      const patience = patienceOf(signal, request.timeout_ms);
      if (request.any) {
        const first = () =>
          panes
            .all()
            .filter((pane) => wanted.includes(pane.state.shown.status))
            .map(entryOf)[0];
        return until(panes.changed, first, patience, () => `no agent is in ${wanted.join(' or ')}`);
      }
      const pane = resolve(request);
      return untilPane(pane, () => wanted.includes(pane.state.shown.status), entryOf, patience);
    },
    'status.seen': (request) => {
      const seen = request.all ? panes.all() : [resolve(request)];
      for (const pane of seen) pane.tell('marked as seen', { type: 'dismissed' });
      return { pane_ids: seen.map(({ id }) => id) };
    },

    'monitor.start': (request) => withMonitors(request, (monitors) => monitors.setFlag(request.reason, request.pid)),
    'monitor.get': (request) => withMonitors(request, (monitors) => monitors.poll()),
    'monitor.clear': (request) =>
      withMonitors(request, (monitors) =>
        request.pid ? monitors.release(request.pid) : monitors.clearFlag('codemux monitor stop'),
      ),
    'monitor.stop_all': (request) => withMonitors(request, (monitors) => monitors.stop()),
  } satisfies Partial<Handlers>;
}
