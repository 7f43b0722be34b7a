// Reading, explaining and waiting for the status of any agent, and the Monitoring status.

import { busOf, type NamedEntry, NOT_WORKING, pickTarget, withoutNames } from '../../../protocol/bus';
import { CodemuxError } from '../../../protocol/errors';
import type { Manifests } from '../../agents/manifests';
import { entryOf, namedEntryOf } from '../../panes/bus-entry';
import type { Monitors } from '../../panes/monitors';
import type { Panes } from '../../panes/panes';
import type { ResolveTarget, Targeted } from '../../panes/targets';
import { until, untilPane, waitLimits } from '../../panes/wait';
import { Emitter } from '../../system/emitter';
import { refreshProcesses } from '../../system/processes';
import type { Handlers } from '../../system/rpc/connection';
import { explainOutsider } from '../bus/explanation';
import type { LiveBus } from '../bus/live-bus';
import type { Feature } from '../feature';

interface Dependencies {
  panes: Panes;
  bus: LiveBus;
  manifests: Manifests;
  resolve: ResolveTarget;
}

export function start({ panes, bus, manifests, resolve }: Dependencies): Feature {
  const anyChanged = new Emitter();
  for (const source of [panes.changed, bus.changed]) source.on(() => anyChanged.emit());

  /** Finds the request's target among the panes and the agents outside them. */
  const pick = (request: Targeted): NamedEntry =>
    request.target === undefined || panes.find(request.target)
      ? namedEntryOf(resolve(request))
      : pickTarget(request.target, bus.entries(), (kind) => manifests.kindOf(kind));

  const withMonitors = async (request: Targeted, act: (monitors: Monitors) => unknown) => {
    const { monitors } = resolve(request).ability('agent');
    await act(monitors);
    return monitors.state();
  };

  const handlers: Partial<Handlers> = {
    'status.list': () => busOf(bus.entries(), Date.now()),
    'status.get': (request) => withoutNames(pick(request)),
    'status.explain': (request) => {
      const entry = pick(request);
      if (!entry.pane_id) return explainOutsider(entry, Date.now());
      const pane = panes.get(entry.pane_id);
      const { status, reason, agent } = pane.view().status;
      const { session, alert } = pane.state;
      return {
        key: entry.key,
        pane_id: pane.id,
        status,
        reason,
        agent,
        session_id: session?.id ?? null,
        alert,
        evidence: pane.log.history,
      };
    },
    'status.trace': (request) => {
      const pane = resolve(request);
      if (pane.kind === 'chat')
        throw new CodemuxError('refused', `${pane.id} is a chat, which has no trace to replay; leave out --trace`);
      const { log, state } = pane;
      const lines = [...log.trace, { t: Date.now(), kind: 'note', why: `Codemux showed ${state.shown.status}` }];
      const start = lines[0]?.t ?? 0;
      return lines.map((line) => ({ ...line, t: line.t - start }));
    },
    'status.wait': (request, { signal }) => {
      const wanted = request.until ?? NOT_WORKING;
      const limits = waitLimits(signal, request.timeout_ms);
      if (request.any) {
        const first = () => busOf(bus.entries(), Date.now()).sessions.find(({ status }) => wanted.includes(status));
        return until(anyChanged, first, limits, () => `no agent is in ${wanted.join(' or ')}`);
      }
      const { key, pane_id } = pick(request);
      const pane = pane_id && panes.get(pane_id);
      if (pane) {
        const isWanted = () => wanted.includes(pane.state.shown.status);
        return untilPane(pane, isWanted, entryOf, limits).then((entry) => pane.onceRecorded(entry));
      }
      const find = () => bus.elsewhere().find((entry) => entry.key === key);
      const check = () => {
        const entry = find();
        if (!entry) throw new CodemuxError('agent_not_running', `${key} went while you waited`);
        return wanted.includes(entry.status) && entry;
      };
      return until(bus.changed, check, limits, () => `${key} is still ${find()?.status}`);
    },
    'status.seen': async (request) => {
      const shown = request.all ? bus.entries() : [pick(request)];
      const pane_ids = shown.flatMap(({ pane_id }) => pane_id ?? []);
      for (const id of pane_ids) panes.get(id).tell('marked as seen', { type: 'dismissed' });
      return { pane_ids, keys: await bus.markSeen(shown.filter(({ pane_id }) => !pane_id)) };
    },

    'monitor.start': async (request) => {
      if (request.pid) await refreshProcesses();
      return withMonitors(request, (monitors) => monitors.setFlag(request.reason, request.pid));
    },
    'monitor.get': (request) => withMonitors(request, (monitors) => monitors.poll()),
    'monitor.clear': (request) =>
      withMonitors(request, (monitors) =>
        request.pid ? monitors.release(request.pid) : monitors.clearFlag('codemux monitor stop'),
      ),
    'monitor.stop_all': (request) => withMonitors(request, (monitors) => monitors.stop()),
  };
  return { handlers };
}
