// Restores a terminal pane's saved status evidence after a restart of the app, and drops what can
// no longer be confirmed.
import { definitionOf } from '../../agents/definitions';
import type { AdapterStates } from '../../agents/translator';
import { withoutDoubtfulContinuation } from '../../status/limit';
import { continued, withMonitors } from '../../status/live';
import { monitorsOf } from '../../status/state';
import { argvOf, descendantsOf } from '../../system/processes';
import type { Recorded, TerminalInfo } from '../../terminals/types';
import type { Progress, SavedEvidence } from '../evidence/saved-evidence';
import type { Tracker } from '../evidence/tracker';
import type { SavedPane } from '../saved-pane';
import { runsCommand } from '../task-process';

/** A pane stores two journal positions for each keeper, and has more than two keepers only after several upgrades. */
const POSITIONS_KEPT = 8;

const isRecord = (value: unknown): value is object => !!value && typeof value === 'object' && !Array.isArray(value);

/** An adapter's state may have gained fields since an earlier release saved it. */
const withDefaults = (states: AdapterStates): AdapterStates =>
  states.map((entry) => {
    const initial = definitionOf(entry.agent)?.adapter?.initialState;
    return isRecord(initial) && isRecord(entry.state) ? { ...entry, state: { ...initial, ...entry.state } } : entry;
  });

export class Restart {
  /** The saved evidence is in use, because nothing has been missed since it was saved. */
  isContinued = false;

  constructor(
    private readonly tracker: Tracker,
    private readonly saved: SavedPane | null,
  ) {}

  /** Call this before the keeper's journal is replayed. `hasJournal` says whether the terminal's keeper has one. */
  begin(terminal: TerminalInfo, hasJournal: boolean): void {
    const { evidence, progress } = this.saved ?? {};
    if (!evidence || !progress) return;
    const { tracker } = this;
    const { taskProcesses, flagProcesses, hookRoute, alerted } = evidence;
    const { positions, logPosition } = progress;
    tracker.update({ taskProcesses, flagProcesses, hookRoute, alerted, positions });
    // Drop a `codemux monitor` flag that has no process, because nothing can confirm that it still applies.
    const live = { ...evidence.state, flag: flagProcesses.length > 0 ? evidence.state.flag : null };
    this.isContinued = this.canContinue(evidence, progress, terminal, hasJournal);
    if (!this.isContinued) {
      tracker.load((state) => withMonitors(state, live));
      return;
    }

    const { records, reportSerial, titleMeaning, awaitsFirstTitle, hasJustReplied } = evidence;
    const observed = { ...tracker.evidence.observed, ...evidence.observed };
    const adapterStates = withDefaults(evidence.adapterStates);
    tracker.update({ adapterStates, records, reportSerial, titleMeaning, awaitsFirstTitle, hasJustReplied });
    tracker.update({ observed, logPosition });
    // Keystrokes are not saved, so after a restart the last hook does not prove that the agent's input box is empty.
    const showsItsState = live.report !== null || titleMeaning === 'ready' || titleMeaning === 'working';
    const hearing = showsItsState ? live.hearing : { ...live.hearing, lastWord: tracker.state.hearing.lastWord };
    const alert = alerted === live.announced.at(-1) ? null : live.alert;
    tracker.load((state) => continued(state, { ...live, hearing, alert }, progress.heardAt, Date.now()));
  }

  /**
   * Notes the event's position, and returns false if an earlier run of the app had applied it but died before it could
   * tell the keeper. A hook from a multiplexer may be overtaken by the terminal's events, so each kind has its own position.
   */
  isNew({ journal, seq }: Recorded, kind: 'hook' | 'terminal'): boolean {
    const name = `${journal} ${kind}`;
    if (seq <= (this.saved?.progress?.positions[name] ?? 0)) return false;
    const { [name]: last = 0, ...others } = this.tracker.evidence.positions;
    const positions = [...Object.entries(others), [name, Math.max(last, seq)]].slice(-POSITIONS_KEPT);
    this.tracker.update({ positions: Object.fromEntries(positions) });
    return true;
  }

  /** Call this after the journal is replayed. It ends each saved monitor for which there is no fresh evidence. */
  finish(): void {
    const { tracker } = this;
    const { process, records, taskProcesses } = tracker.evidence;
    const saved = this.saved?.evidence?.state.tasks ?? [];
    // These need no check here: polling notices when a tracked process ends, and the agent reports
    // when a task in its status report ends.
    const followed = [...taskProcesses, ...records];
    const doubtful = monitorsOf(tracker.state).filter(
      ({ id }) => saved.some((task) => task.id === id) && !followed.some((one) => one.id === id),
    );
    const running = process && doubtful.length > 0 ? descendantsOf(process.pid).map(({ pid }) => argvOf(pid)) : [];
    for (const { id, command } of doubtful) {
      const isProven = command === null ? this.isContinued : running.some((argv) => runsCommand(argv, command));
      if (!isProven) tracker.dispatch(Date.now(), 'no process runs its background task', { type: 'taskEnded', id });
    }
    if (!this.isContinued) tracker.load((state) => withoutDoubtfulContinuation(state, Date.now()));
    tracker.dispatch(Date.now(), 'Codemux restarted', { type: 'restarted' });
  }

  /** Whether a status or a result of that time is newer than all that the earlier run of the app had saved. */
  aroseWhileAway(at: number): boolean {
    const { evidence, state } = this.saved ?? {};
    const lastKnown = Math.max(evidence?.state.shown.since ?? 0, state?.result?.at ?? 0);
    return this.isContinued && at > lastKnown;
  }

  private canContinue(
    saved: SavedEvidence,
    { heardAt }: Progress,
    terminal: TerminalInfo,
    hasJournal: boolean,
  ): boolean {
    const { state, hookRoute, reportSerial } = saved;
    const wasClockSetBack = Math.max(heardAt, state.shown.since) > Date.now();
    if (wasClockSetBack) return false;
    // A program that reports every change, and has reported none, is still as it was.
    if (state.report && reportSerial === terminal.reports.serial) return true;
    // Without a process or a report, nothing would show that the agent has gone.
    const canBeChecked = !!this.saved?.process || !!state.report || !this.saved?.state.agent;
    return hasJournal && hookRoute !== 'unkept' && canBeChecked;
  }
}
