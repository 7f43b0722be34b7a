// One pane's evidence, through the adapters, into the reducer. Live panes and replayed traces both come this way.
import type { Explanation } from '../../../protocol/status';
import { asTitle } from '../../../protocol/text';
import { definitionOf } from '../../agents/definitions';
import type { Manifests } from '../../agents/manifests';
import { type Hook, LOG_EVENT, type LogCoverage } from '../../agents/shared/adapter';
import type { Manifest, TitleMeaning } from '../../agents/shared/manifest';
import { overallReport, reportSignals } from '../../agents/shared/program-reports';
import { redact } from '../../agents/shared/redact';
import { meaningOfTitle, nameInTitle, redactTitle } from '../../agents/shared/titles';
import { type Translation, Translator } from '../../agents/translator';
import { conclude } from '../../status/describe';
import { admit } from '../../status/occupant';
import { reduce } from '../../status/reducer';
import type { Signal, Source } from '../../status/signal';
import { DEFAULT_TTL_MS, type PaneState } from '../../status/state';
import type { ClockWatch } from '../../system/clock';
import type { StatusRecord } from '../../terminals/program-status';
import { Keys } from './keys';
import { progressClearedLine, reportLine, type TraceLine, titleLine } from './trace';

const EVIDENCE_KEPT = 100;

function keep<T>(list: T[], item: T): void {
  if (list.push(item) > EVIDENCE_KEPT) list.shift();
}

export class Tracker {
  readonly evidence: Explanation['evidence'] = [];
  readonly trace: TraceLine[] = [];
  private records: StatusRecord[] = [];
  /** What the log that is being read will tell. */
  log: LogCoverage = {};
  private hasJustSaid = false;
  private titleMeaning: TitleMeaning | null = null;
  private readonly translator = new Translator();
  private readonly keys = new Keys();

  constructor(
    public state: PaneState,
    private readonly manifests: Manifests,
    /** For a live pane. A recording has its own times. */
    private readonly clock?: ClockWatch,
  ) {}

  get manifest(): Manifest | undefined {
    return this.state.agent ? this.manifests.find(this.state.agent) : undefined;
  }

  /** A known agent's process holds the terminal, whether or not it will ever speak. */
  arrived(at: number, agent: string): void {
    if (this.state.agent !== null) return;
    this.titleMeaning = null;
    this.hear(at, `${agent} started`, [{ type: 'arrived' }], this.speaker(agent));
  }

  /** Null when the hook is unknown, or is not the occupant's. */
  hook(at: number, agentName: string, hook: Hook): Translation | null {
    const manifest = this.manifests.find(agentName);
    if (!manifest) return null;
    const translation = this.translator.translate(manifest, hook);
    // The reducer tells sessions apart, but an event that names none has only its process to go by.
    if (!translation?.session && this.isAnotherProcess(translation?.pid ?? hook.caller?.pid)) return null;
    if (manifest.agent === (this.state.agent ?? manifest.agent)) {
      keep(this.trace, {
        t: at,
        kind: 'hook',
        event: hook.event,
        payload: redact(hook.payload, manifest),
        env: hook.env,
      });
    }
    if (!translation) return null;
    const { event, session, follows } = translation;
    const wordsFollow = this.log.tellsWords && !this.hasJustSaid;
    const signals = translation.signals.map((one) => (one.type === 'turnEnded' ? { ...one, wordsFollow } : one));
    this.hasJustSaid = signals.some(({ type }) => type === 'said');
    const why = event.startsWith(LOG_EVENT) ? `"${event.slice(LOG_EVENT.length)}" in its log` : `${event} hook`;
    return this.hear(at, why, signals, { ...this.speaker(agentName), session, follows }) ? translation : null;
  }

  /**
   * Takes all of the terminal's records, after a report has changed them, and tells whether they speak for the pane.
   * After a restart they may be `known` already, and the agent's state file may say that it is only `watching`.
   */
  reports(at: number, records: StatusRecord[], { known = false, watching = false } = {}): boolean {
    const before = this.records;
    this.records = records;
    const speaker = this.speaker(records.findLast(({ app }) => app)?.app ?? null);
    const adapter = definitionOf(speaker.agent ?? this.state.agent)?.adapter;
    const said = overallReport(records, adapter);
    const report = watching && said?.state === 'working' ? { ...said, state: 'watching' as const } : said;
    const earlier = { records: before, report: overallReport(before, adapter) };
    keep(this.trace, reportLine(at, before, records, report?.state === 'watching'));
    // A last `clear` may trail the exit, and must not bring an occupant back.
    const from = records.length > 0 ? speaker : undefined;
    const why = `program status "${report?.state ?? 'clear'}"`;
    return (
      this.hear(
        at,
        why,
        reportSignals(earlier, { records, report }, { known, hooked: !!adapter?.rootReport, tasks: this.state.tasks }),
        from,
      ) && !!from
    );
  }

  title(at: number, title: string): void {
    const [previous, hint] = [this.titleMeaning, meaningOfTitle(this.manifest, title)];
    this.titleMeaning = hint;
    if (!hint || hint === previous) return;
    keep(this.trace, titleLine(at, redactTitle(this.manifest, title)));
    // A title that never moved is frozen or turned off, and proves nothing.
    if (hint !== 'still' || previous) this.dispatch(at, `its title says ${hint}`, { type: 'hinted', hint });
  }

  progressCleared(at: number): void {
    if (!this.manifest?.progress) return;
    keep(this.trace, progressClearedLine(at));
    this.dispatch(at, 'it cleared its progress bar', { type: 'hinted', hint: 'over' });
  }

  input(at: number, data: string): void {
    for (const key of Keys.in(data)) {
      const stroke = this.keys.press(at, key, this.state, this.manifest, !this.log.tellsKeys);
      if (!stroke) continue;
      if (this.state.agent !== null && !this.log.tellsKeys)
        keep(this.trace, { t: at, kind: 'input', data: stroke.data });
      for (const signal of stroke.signals) this.dispatch(at, stroke.why, signal);
    }
  }

  /** What a chat's own stream says. With a `sessionId`, that is its session from now on. */
  chat(at: number, agent: string, why: string, signals: Signal[], sessionId?: string): void {
    const session = sessionId ? { id: sessionId, instance: null, headless: false, transcript: null } : undefined;
    this.hear(at, why, signals, { ...this.speaker(agent), session, follows: this.state.session?.id });
  }

  /** A chat's stream goes on. It is evidence only if it changes the status. */
  heartbeat(at: number, agent: string, inTurn: boolean): void {
    this.followClock(at);
    const before = this.state;
    const why = 'its stream went on';
    const signal: Signal = inTurn ? { type: 'activity', begins: true } : { type: 'arrived' };
    this.state = reduce(before, { ...signal, at, why, from: this.speaker(agent) });
    if (this.state.shown !== before.shown) this.note(at, why, before);
  }

  /** What the user, the clock or the system has to say. It is evidence only if it changes something. */
  dispatch(at: number, why: string, signal: Signal): void {
    this.followClock(at);
    const before = this.state;
    if (signal.type === 'exited') {
      this.records = [];
      this.translator.forget();
    }
    this.state = reduce(before, { ...signal, at, why });
    const { shown, alert, agent } = this.state;
    if (shown !== before.shown || alert !== before.alert || agent !== before.agent) this.note(at, why, before);
  }

  /** The pane has begun or ceased to show an agent that runs in another terminal. `move` is one of handover.ts. */
  moved(at: number, why: string, move: (state: PaneState) => PaneState): void {
    this.followClock(at);
    const before = this.state;
    this.state = conclude(move(before), { at, why });
    if (this.state.agent === null) {
      this.records = [];
      this.translator.forget();
    }
    this.note(at, why, before);
  }

  /** Comes before any signal, and before a deadline is compared with the clock. */
  followClock(at: number): void {
    const ms = this.clock?.takeJump();
    if (ms) this.state = reduce(this.state, { type: 'clockSet', ms, at, why: 'the clock was set' });
  }

  /** What the agent calls its session, or else what it was called `earlier`, or else the prompt that began it. */
  sessionTitle(terminalTitle: string, earlier?: string): string | null {
    const named = nameInTitle(this.manifest, terminalTitle);
    const { session } = this.state;
    return (session?.begun && named && asTitle(named)) || earlier || session?.opening || null;
  }

  private isAnotherProcess(pid: number | undefined): boolean {
    const instance = this.state.session?.instance;
    return !!instance && !!pid && instance !== String(pid);
  }

  private hear(at: number, why: string, signals: Signal[], from: Source | undefined): boolean {
    this.followClock(at);
    const before = this.state;
    const timed = signals.map((signal) => ({ ...signal, at, why, from }));
    const admitted = timed.some((signal) => admit(before, signal));
    this.state = timed.reduce(reduce, before);
    this.note(at, admitted ? why : `${why} (ignored: from a nested agent or an earlier session)`, before);
    return admitted;
  }

  private note(at: number, what: string, before: PaneState): void {
    const { shown, alert, announced } = this.state;
    const raised = alert && announced !== before.announced ? { alert } : {};
    keep(this.evidence, { at, what, status: shown.status, ...raised });
  }

  private speaker(name: string | null): Source {
    const manifest = name ? this.manifests.find(name) : undefined;
    const ttlMs = manifest?.working_ttl ? manifest.working_ttl * 1000 : DEFAULT_TTL_MS;
    return { agent: manifest?.agent ?? name, ttlMs };
  }
}
