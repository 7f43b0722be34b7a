// Keeps the recorded turns in step with the panes: through their changes, when one closes, and after a restart.
import type { Panes } from '../../panes/panes';
import type { TurnFeed } from '../../panes/turn-feed';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { TurnLog, TurnLogs, TurnRecord } from './log';
import type { Recorder } from './recorder';

interface Parts {
  layout: LayoutStore;
  panes: Panes;
  turnFeed: TurnFeed;
  logs: TurnLogs;
  recorder: Recorder;
  othersIn(folder: string): string[];
}

const runningIn = ({ turns }: TurnLog): TurnRecord[] => turns.filter(({ ended_at }) => ended_at === null);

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
  const { layout, panes, turnFeed, logs, recorder, othersIn } = parts;
  for (const { id } of layout.current.workspaces) recorder.resume(logs.of(id));
  turnFeed.listen({
    changed: (pane, change, isReplayed) => recorder.apply(pane, change, isReplayed),
    arrived: (pane) => void recorder.prepare(pane),
    beforePrompt: (pane, prompt) => recorder.prepare(pane, prompt),
    afterTurn: (pane) => recorder.settled(logs.of(pane.workspaceId)),
  });
  for (const log of logs.loaded()) endAbandoned(parts, log);
  startMissed(parts);

  return [
    // A workspace may have been closed just before a crash.
    logs.read.on((log) => {
      recorder.resume(log);
      endAbandoned(parts, log);
    }),
    panes.aboutToClose.on(({ id, workspaceId }) => {
      const log = logs.of(workspaceId);
      for (const record of runningIn(log).filter(({ pane_id }) => pane_id === id))
        recorder.end(log, record, Date.now(), { outcome: 'aborted', text: null }, false);
    }),
    panes.updated.on(({ state }) => {
      if (!state.script) return;
      for (const record of logs.loaded().flatMap(runningIn)) recorder.markShared(record, othersIn(record.folder));
    }),
  ];
}
