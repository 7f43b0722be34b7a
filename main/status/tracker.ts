// One pane's evidence, through the adapters, into the reducer. Live panes and replayed traces both come this way.
import type { Explanation } from '../../protocol/status';
import { asTitle } from '../../protocol/text';
import type { Hint, Hook, Translation } from '../agents/adapter';
import { adapterFor } from '../agents/adapters';
import type { Manifests } from '../agents/manifests';
import { overallReport, reportHappenings } from '../agents/program-reports';
import type { StatusRecord } from '../terminals/program-status';
import { admit } from './occupant';
import { reduce } from './reducer';
import type { Happening, Speaker } from './signal';
import { DEFAULT_TTL_MS, type PaneState } from './state';
import { reportLine, type TraceLine, titleLine } from './trace';

const EVIDENCE_KEPT = 100;

/** Ctrl+C, Ctrl+D and Ctrl+\, plain or as the kitty keyboard protocol sends them. */
const QUIT_KEY = /[\x03\x04\x1c]|\x1b\[(99|100|92)[:\d]*;5/;
const ENTER_KEY = /[\r\n]|\x1b\[13(;1(:1)?)?u/;

function keep<T>(list: T[], item: T): void {
  if (list.push(item) > EVIDENCE_KEPT) list.shift();
}

export class Tracker {
  readonly evidence: Explanation['evidence'] = [];
  readonly trace: TraceLine[] = [];
  private records: StatusRecord[] = [];
  private titleHint: Hint | null = null;

  constructor(
    public state: PaneState,
    private readonly manifests: Manifests,
  ) {}

  /** Null when the hook is unknown, or is not the occupant's. */
  hook(at: number, agentName: string, hook: Hook): Translation | null {
    const speaker = this.speaker(agentName);
    const translation = adapterFor(speaker.agent)?.hook(hook);
    if (!translation) return null;
    keep(this.trace, { t: at, kind: 'hook', ...translation.redacted });
    const from = { ...speaker, session: translation.session };
    return this.hear(at, `${translation.event} hook`, translation.happenings, from) ? translation : null;
  }

  /**
   * Takes all of the terminal's records, after a report has changed them, and tells whether they speak for the pane.
   * After a restart they may be `known` already, and the agent's state file may say that it is only `watching`.
   */
  reports(at: number, records: StatusRecord[], { known = false, watching = false } = {}): boolean {
    const before = this.records;
    this.records = records;
    const speaker = this.speaker(records.findLast(({ app }) => app)?.app ?? null);
    const adapter = adapterFor(speaker.agent ?? this.state.agent);
    const said = overallReport(records, adapter);
    const report = watching && said?.state === 'working' ? { ...said, state: 'watching' as const } : said;
    const earlier = { records: before, report: overallReport(before, adapter) };
    keep(this.trace, reportLine(at, before, records, report?.state === 'watching'));
    // A last `clear` may trail the exit, and must not bring an occupant back.
    const from = records.length > 0 ? speaker : undefined;
    const why = `program status "${report?.state ?? 'clear'}"`;
    return (
      this.hear(at, why, reportHappenings(earlier, { records, report }, { known, hooked: !!adapter }), from) && !!from
    );
  }

  title(at: number, title: string): void {
    const hint = adapterFor(this.state.agent)?.title(title).hint ?? null;
    const previous = this.titleHint;
    this.titleHint = hint;
    if (!hint || hint === previous) return;
    keep(this.trace, titleLine(at, title));
    // A title that never spun is frozen or turned off, and proves nothing.
    if (hint === 'busy' || previous === 'busy')
      this.tell(at, `terminal title turned ${hint}`, { type: 'hinted', hint });
  }

  input(at: number, data: string): void {
    if (QUIT_KEY.test(data)) this.tell(at, 'a key that quits', { type: 'keyed', key: 'quit' });
    else if (ENTER_KEY.test(data)) this.tell(at, 'Enter', { type: 'keyed', key: 'enter' });
  }

  /** What the user, the clock or the system has to say. It is evidence only if it changes something. */
  tell(at: number, why: string, happening: Happening): void {
    const before = this.state;
    if (happening.type === 'exited') this.records = [];
    this.state = reduce(before, { ...happening, at, why });
    const { shown, alert, agent } = this.state;
    if (shown !== before.shown || alert !== before.alert || agent !== before.agent) this.note(at, why, before);
  }

  /** What the agent calls its session, or else the prompt that began it. */
  sessionTitle(terminalTitle: string): string | null {
    const named = adapterFor(this.state.agent)?.title(terminalTitle).name;
    const { session } = this.state;
    return (session?.begun && named && asTitle(named)) || session?.opening || null;
  }

  private hear(at: number, why: string, happenings: Happening[], from: Speaker | undefined): boolean {
    const before = this.state;
    const signals = happenings.map((happening) => ({ ...happening, at, why, from }));
    const admitted = signals.some((signal) => admit(before, signal));
    this.state = signals.reduce(reduce, before);
    this.note(at, admitted ? why : `${why} (ignored: from a nested agent or an earlier session)`, before);
    return admitted;
  }

  private note(at: number, what: string, before: PaneState): void {
    const { shown, alert, announced } = this.state;
    const raised = alert && announced !== before.announced ? { alert } : {};
    keep(this.evidence, { at, what, status: shown.status, ...raised });
  }

  private speaker(name: string | null): Speaker {
    const manifest = name ? this.manifests.find(name) : undefined;
    const ttlMs = manifest?.working_ttl ? manifest.working_ttl * 1000 : DEFAULT_TTL_MS;
    return { agent: manifest?.agent ?? name, ttlMs };
  }
}
