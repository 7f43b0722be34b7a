// Holds one pane's evidence, and passes each event through the agent's adapter and the reducer to update it.
// Live panes and replayed traces use the same tracker.
import type { Explanation } from '../../../protocol/status';
import { asTitle } from '../../../protocol/text';
import { definitionOf } from '../../agents/definitions';
import type { Manifests } from '../../agents/manifests';
import { type Hook, LOG_EVENT } from '../../agents/shared/adapter';
import type { Manifest } from '../../agents/shared/manifest';
import { overallReport, reportSignals } from '../../agents/shared/program-reports';
import { redact } from '../../agents/shared/redact';
import { meaningOfTitle, nameInTitle, redactTitle } from '../../agents/shared/titles';
import { type Translation, translate } from '../../agents/translator';
import { updateStatus } from '../../status/describe';
import { acceptSource } from '../../status/occupant';
import { reduce } from '../../status/reducer';
import type { Signal, Source, TimedSignal } from '../../status/signal';
import { DEFAULT_TTL_MS, type PaneState } from '../../status/state';
import { nextDeadline, silentAt } from '../../status/time';
import type { ClockWatch } from '../../system/clock';
import type { StatusRecord } from '../../terminals/program-status';
import { type Evidence, initialEvidence } from './evidence';
import { keyNamesIn, meaningOfKey, withKey } from './keys';
import { progressClearedLine, reportLine, type TraceLine, titleLine } from './trace';

const HISTORY_KEPT = 100;

function append<T>(list: T[], item: T): void {
  if (list.push(item) > HISTORY_KEPT) list.shift();
}

/** When an event happened. If it `isLate`, the processes and files may no longer be as they were then. */
export interface Moment {
  at: number;
  isLate: boolean;
}

export class Tracker {
  /** The recent events and the status after each, for `codemux explain`. No status depends on it. */
  readonly history: Explanation['evidence'] = [];
  /** The recent events without their text, for `codemux explain --trace`. No status depends on it. */
  readonly trace: TraceLine[] = [];
  private current: Evidence;
  private moment: Moment | null = null;

  constructor(
    start: Evidence | PaneState,
    private readonly manifests: Manifests,
    /** Detects jumps of the wall clock in a live pane. A replay has none. */
    private readonly clock?: ClockWatch,
    /** Gets each step of the state. A step without a signal is an agent's move into or out of the pane. */
    private readonly onStep?: (before: PaneState, after: PaneState, at: number, signal?: TimedSignal) => void,
  ) {
    this.current = 'state' in start ? start : initialEvidence(start);
  }

  /** Every change replaces this value, so a reference to it is a snapshot. */
  get evidence(): Readonly<Evidence> {
    return this.current;
  }

  get state(): PaneState {
    return this.current.state;
  }

  get manifest(): Manifest | undefined {
    return this.state.agent ? this.manifests.find(this.state.agent) : undefined;
  }

  /** The time of the event that is being applied, or else the present. */
  now(): number {
    return this.moment?.at ?? Date.now();
  }

  get isLate(): boolean {
    return this.moment?.isLate ?? false;
  }

  /** Runs `apply` with `now` and `isLate` set to those of an earlier event. */
  during<Outcome>(moment: Moment, apply: () => Outcome): Outcome {
    const outer = this.moment;
    this.moment = moment;
    try {
      return apply();
    } finally {
      this.moment = outer;
    }
  }

  /**
   * Applies each deadline up to `until` at its own time, as polling would have done had the app been there. The
   * time-to-live is left to the next poll, which knows whether the machine was asleep.
   */
  passTime(until: number): void {
    this.followClock(until);
    for (let last = -Infinity, due = nextDeadline(this.state); due !== null; due = nextDeadline(this.state)) {
      if (due > until || due === last || due === silentAt(this.state)) return;
      last = due;
      this.dispatch(due, 'time passed', { type: 'tick' });
    }
  }

  /** Puts saved state back after a restart. It is no new evidence, so it raises no alert and enters no history. */
  load(restore: (state: PaneState) => PaneState): void {
    this.setState(restore(this.state));
  }

  /** Changes the evidence apart from the reducer's state, which only signals change. */
  update(changes: Partial<Omit<Evidence, 'state'>>): void {
    this.current = { ...this.current, ...changes };
  }

  /** A known agent's process is in the terminal's foreground, whether or not it will ever send an event. */
  arrived(at: number, agent: string): void {
    if (this.state.agent !== null) return;
    this.update({ titleMeaning: null });
    this.dispatchFrom(this.sourceOf(agent), at, `${agent} started`, [{ type: 'arrived' }]);
  }

  /** Returns null when the hook is unknown, or does not come from the pane's occupant. */
  hook(at: number, agentName: string, hook: Hook): Translation | null {
    const manifest = this.manifests.find(agentName);
    if (!manifest) return null;
    const { translation, adapterStates } = translate(manifest, hook, this.current.adapterStates);
    this.update({ adapterStates });
    // The reducer tells agents apart by their sessions. An event that names no session is checked by its process.
    if (!translation?.session && this.isAnotherProcess(translation?.pid ?? hook.caller?.pid)) return null;
    if (manifest.agent === (this.state.agent ?? manifest.agent)) {
      const payload = redact(hook.payload, manifest);
      append(this.trace, { t: at, kind: 'hook', event: hook.event, payload, env: hook.env });
    }
    if (!translation) return null;
    const { event, session, follows } = translation;
    const wordsFollow = this.current.logCoverage.hasLastWords && !this.current.hasJustReplied;
    const signals = translation.signals.map((one) => (one.type === 'turnEnded' ? { ...one, wordsFollow } : one));
    this.update({ hasJustReplied: signals.some(({ type }) => type === 'said') });
    const why = event.startsWith(LOG_EVENT) ? `"${event.slice(LOG_EVENT.length)}" in its log` : `${event} hook`;
    return this.dispatchFrom({ ...this.sourceOf(agentName), session, follows }, at, why, signals) ? translation : null;
  }

  /**
   * Takes all of the terminal's program-status records after a report has changed them, and returns whether they
   * come from the pane's occupant. The options are for catching up after a restart of the app: `known` records
   * were handled before the restart, and `watching` means that the agent's state file shows only monitors.
   */
  reports(at: number, records: StatusRecord[], { known = false, watching = false } = {}): boolean {
    const before = this.current.records;
    this.update({ records });
    const source = this.sourceOf(records.findLast(({ app }) => app)?.app ?? null);
    const adapter = definitionOf(source.agent ?? this.state.agent)?.adapter;
    const overall = overallReport(records, adapter);
    const report = watching && overall?.state === 'working' ? { ...overall, state: 'watching' as const } : overall;
    const earlier = { records: before, report: overallReport(before, adapter) };
    append(this.trace, reportLine(at, before, records, report?.state === 'watching'));
    // A final `clear` may arrive after the program's exit, and must not make the program the occupant again.
    const from = records.length > 0 ? source : undefined;
    const context = { known, hooked: !!adapter?.rootReport, tasks: this.state.tasks };
    const signals = reportSignals(earlier, { records, report }, context);
    return this.dispatchFrom(from, at, `program status "${report?.state ?? 'clear'}"`, signals) && !!from;
  }

  title(at: number, title: string): void {
    const [previous, hint] = [this.current.titleMeaning, meaningOfTitle(this.manifest, title)];
    this.update({ titleMeaning: hint });
    if (!hint || hint === previous) return;
    append(this.trace, titleLine(at, redactTitle(this.manifest, title)));
    // A title that has never shown a spinner may be frozen or turned off, so the lack of a spinner proves nothing.
    if (hint !== 'still' || previous) this.dispatch(at, `its title says ${hint}`, { type: 'hinted', hint });
  }

  progressCleared(at: number): void {
    if (!this.manifest?.progress) return;
    append(this.trace, progressClearedLine(at));
    this.dispatch(at, 'it cleared its progress bar', { type: 'hinted', hint: 'over' });
  }

  input(at: number, data: string): void {
    const infersEvents = !this.current.logCoverage.hasKeyEffects;
    for (const name of keyNamesIn(data)) {
      this.update({ keys: withKey(this.current.keys, name, at) });
      const stroke = meaningOfKey(this.current.keys, this.state, this.manifest, infersEvents);
      if (!stroke) continue;
      if (this.state.agent !== null && infersEvents) append(this.trace, { t: at, kind: 'input', data: stroke.data });
      for (const signal of stroke.signals) this.dispatch(at, stroke.why, signal);
    }
  }

  /** Signals from a chat's stream. A `sessionId` becomes the chat's session from now on. */
  chat(at: number, agent: string, why: string, signals: Signal[], sessionId?: string): void {
    const session = sessionId ? { id: sessionId, instance: null, headless: false, transcript: null } : undefined;
    this.dispatchFrom({ ...this.sourceOf(agent), session, follows: this.state.session?.id }, at, why, signals);
  }

  /** A chat's stream is still active. This enters the history only if it changes the status. */
  heartbeat(at: number, agent: string, inTurn: boolean): void {
    this.followClock(at);
    const before = this.state;
    const why = 'its stream went on';
    const signal: Signal = inTurn ? { type: 'activity', begins: true } : { type: 'arrived' };
    this.apply({ ...signal, at, why, from: this.sourceOf(agent) });
    if (this.state.shown !== before.shown) this.record(at, why, before);
  }

  /** A signal from the user, the clock or the system. It enters the history only if it changes something visible. */
  dispatch(at: number, why: string, signal: Signal): void {
    this.followClock(at);
    const before = this.state;
    if (signal.type === 'exited') this.update({ records: [], adapterStates: [] });
    this.apply({ ...signal, at, why });
    const { shown, alert, agent } = this.state;
    if (shown !== before.shown || alert !== before.alert || agent !== before.agent) this.record(at, why, before);
  }

  /** The pane has started or stopped showing an agent that runs in another terminal. `move` comes from handover.ts. */
  moved(at: number, why: string, move: (state: PaneState) => PaneState): void {
    this.followClock(at);
    const before = this.state;
    this.setState(updateStatus(move(before), { at, why }));
    this.onStep?.(before, this.state, at);
    if (this.state.agent === null) this.update({ records: [], adapterStates: [] });
    this.record(at, why, before);
  }

  /** Adjusts the deadlines if the wall clock has jumped. Call it before comparing a deadline with the clock. */
  followClock(at: number): void {
    const ms = this.clock?.takeJump();
    if (ms) this.setState(reduce(this.state, { type: 'clockSet', ms, at, why: 'the clock was set' }));
  }

  /** The session's name in the terminal's title, or else its `earlier` name, or else its first prompt. */
  sessionTitle(terminalTitle: string, earlier?: string): string | null {
    const named = nameInTitle(this.manifest, terminalTitle);
    const { session } = this.state;
    return (session?.begun && named && asTitle(named)) || earlier || session?.opening || null;
  }

  private apply(signal: TimedSignal): void {
    const before = this.state;
    this.setState(reduce(before, signal));
    this.onStep?.(before, this.state, signal.at, signal);
  }

  private setState(state: PaneState): void {
    this.current = { ...this.current, state };
  }

  private isAnotherProcess(pid: number | undefined): boolean {
    const instance = this.state.session?.instance;
    return !!instance && !!pid && instance !== String(pid);
  }

  /** Returns whether the reducer accepted the source as the pane's occupant. */
  private dispatchFrom(from: Source | undefined, at: number, why: string, signals: Signal[]): boolean {
    this.followClock(at);
    const before = this.state;
    const timed = signals.map((signal) => ({ ...signal, at, why, from }));
    const accepted = timed.some((signal) => acceptSource(before, signal));
    for (const signal of timed) this.apply(signal);
    this.record(at, accepted ? why : `${why} (ignored: from a nested agent or an earlier session)`, before);
    return accepted;
  }

  private record(at: number, what: string, before: PaneState): void {
    const { shown, alert, announced } = this.state;
    const raised = alert && announced !== before.announced ? { alert } : {};
    append(this.history, { at, what, status: shown.status, ...raised });
  }

  private sourceOf(name: string | null): Source {
    const manifest = name ? this.manifests.find(name) : undefined;
    const ttlMs = manifest?.working_ttl ? manifest.working_ttl * 1000 : DEFAULT_TTL_MS;
    return { agent: manifest?.agent ?? name, ttlMs };
  }
}
