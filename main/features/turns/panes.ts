// Keeps the recorded turns in step with the panes: through their changes, when one closes, when a multiplexer hides an
// agent, and after a restart.
import type { Status } from '../../../protocol/status';
import type { Panes } from '../../panes/panes';
import type { TurnFeed } from '../../panes/turn-feed';
import type { Ending } from '../../status/state';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { LiveBus } from '../bus/live-bus';
import type { TurnLog, TurnLogs } from './log';
import { type Recorder, runningIn } from './recorder';
import { isInTurn } from './sharing';

const OUTCOMES: Partial<Record<Status, Ending['outcome']>> = {
  review: 'finished',
  monitoring: 'finished',
  error: 'failed',
};
/** The bus dates an entry in whole seconds. */
const BUS_PRECISION_MS = 1000;

interface Parts {
  layout: LayoutStore;
  panes: Panes;
  turnFeed: TurnFeed;
  logs: TurnLogs;
  recorder: Recorder;
  bus: LiveBus;
}

/** Ends the turns of the hidden agents that the bus no longer shows at work outside the panes. */
function endHidden({ logs, recorder, bus }: Parts): void {
  for (const log of logs.loaded()) {
    for (const record of log.turns.filter(({ hidden }) => hidden)) {
      const entry = bus.entries().find(({ key, pane_id }) => key === record.session && !pane_id);
      if (entry && isInTurn(entry)) continue;
      const outcome = entry && OUTCOMES[entry.status];
      const ending = outcome ? { outcome, text: entry.last_words ?? entry.detail ?? null } : null;
      // The entry of an agent that has died may still have the time of its last hook.
      const finishedAt = entry && outcome === 'finished' ? entry.updated_at * 1000 + BUS_PRECISION_MS : null;
      const isLate = !finishedAt || Date.now() - finishedAt > BUS_PRECISION_MS;
      recorder.end(log, record, Math.min(Date.now(), finishedAt ?? Infinity), ending, isLate);
    }
  }
}

/** Ends the turns whose end no replayed event has told, as after a reboot or a crash at the wrong moment. */
function endAbandoned({ panes, recorder }: Parts, log: TurnLog): void {
  for (const record of runningIn(log)) {
    const { turn, result = null } = panes.find(record.pane_id)?.state ?? {};
    const ending = result && result.at >= record.started_at ? result : null;
    if (!turn) recorder.end(log, record, ending?.at ?? Date.now(), ending, true);
  }
}

/** Starts the turns that are under way, and whose start no replayed event has told. */
function startMissed({ panes, logs, recorder }: Parts): void {
  for (const pane of panes.all()) {
    const { turn, agent, shown } = pane.state;
    if (!turn || !agent || runningIn(logs.of(pane.workspaceId)).some(({ pane_id }) => pane_id === pane.id)) continue;
    const facts = { agent, prompt: null, isAnnounced: turn.prompts > 0, isFirstPrompt: false };
    recorder.apply(pane, { type: 'started', at: shown.since, isGuess: true, ...facts }, true);
  }
}

/** Gives the functions that unsubscribe. */
export function followPanes(parts: Parts): (() => void)[] {
  const { layout, panes, turnFeed, logs, recorder, bus } = parts;
  for (const { id } of layout.current.workspaces) recorder.resume(logs.of(id));
  turnFeed.listen({
    changed: (pane, change, isReplayed) => recorder.apply(pane, change, isReplayed),
    arrived: (pane) => void recorder.prepare(pane),
    beforePrompt: (pane, prompt) => recorder.prepare(pane, prompt),
    afterTurn: (pane) => recorder.settled(logs.of(pane.workspaceId)),
  });
  for (const log of logs.loaded()) endAbandoned(parts, log);
  endHidden(parts);
  startMissed(parts);

  return [
    // A workspace may have been closed just before a crash.
    logs.read.on((log) => {
      recorder.resume(log);
      endAbandoned(parts, log);
      endHidden(parts);
    }),
    bus.changed.on(() => endHidden(parts)),
    panes.aboutToClose.on(({ id, workspaceId }) => {
      const log = logs.of(workspaceId);
      for (const record of runningIn(log).filter(({ pane_id }) => pane_id === id))
        recorder.end(log, record, Date.now(), { outcome: 'aborted', text: null }, false);
    }),
    panes.updated.on(({ state }) => {
      endHidden(parts);
      if (!state.script) return;
      for (const record of logs.loaded().flatMap(runningIn)) recorder.markOthers(record);
    }),
  ];
}
