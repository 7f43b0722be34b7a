// Which session a pane could continue: the occupant's, unless the user has quit it.
import type { Manifest } from '../../agents/manifests';
import { type Payload, valuesAt } from '../../agents/shared/payload';
import type { Translation } from '../../agents/translator';
import { wasToldToLeave } from '../../status/occupant';
import { type CommandLine, isAlive, isSameProcess, type ProcessRef } from '../../system/processes';
import { readLaunch, UNKNOWN_LAUNCH } from '../resume/agent-launch';
import { type Resumable, resumableFrom } from '../resume/resumable';
import type { TerminalPane } from './terminal-pane';

/** An agent that overwrites its command line sends it with its hooks instead. */
function commandLineIn(payload: Payload, { resume }: Manifest): CommandLine | undefined {
  const argv = resume?.argv ? valuesAt(payload, `${resume.argv}.*`).map(String) : [];
  return argv.length > 0 ? { argv, accuracy: 'exact' } : undefined;
}

export class Resumption {
  private hadSession = false;

  constructor(
    private readonly pane: TerminalPane,
    public resumable: Resumable | null,
  ) {}

  /** A session keeps its title while it is on offer, and once it is resumed, when agents are slow to name it again. */
  get title(): string | null {
    const { tracker, terminal } = this.pane;
    return tracker.sessionTitle(terminal?.title ?? '', this.isInView ? this.resumable?.title : undefined);
  }

  hooked({ signals }: Translation, payload: Payload = {}): void {
    const { manifest } = this.pane.tracker;
    if (signals.some((signal) => signal.type === 'sessionEnded' && signal.how === 'quit')) this.resumable = null;
    this.record(manifest ? commandLineIn(payload, manifest) : undefined);
  }

  /** After a restart. An earlier release recorded less than an agent that still runs can tell. */
  catchUp(): void {
    const { state, tracker } = this.pane;
    if (state.session?.id === this.resumable?.session && !tracker.manifest?.resume?.argv) this.record();
  }

  /** The pane has ceased to show its agent, which goes on elsewhere. */
  forget(): void {
    this.resumable = null;
    this.hadSession = false;
  }

  /** The pane has begun to show an agent that was already running. */
  followSession(): void {
    this.record();
  }

  /** Most agents say the same goodbye to the user as to a shutdown, or none, so the user's keys have to tell. */
  followOccupant(): void {
    const { state } = this.pane;
    if (this.hadSession && state.agent === null && wasToldToLeave(state, Date.now())) this.resumable = null;
    this.hadSession = state.agent !== null && (this.hadSession || state.session !== null);
    this.keepTitle();
  }

  /** Once for each session and process: the user may have continued a session by hand, with other options. */
  private record(commandLine?: CommandLine): void {
    const { state, tracker, collector, cwd } = this.pane;
    const { session } = state;
    const { manifest } = tracker;
    const { process } = collector;
    if (!session || session.headless) return;
    const before = session.id === this.resumable?.session ? this.resumable : null;
    if (before && (!process || (before.source && isSameProcess(before.source, process)))) return;
    const pane = { cwd: before?.cwd ?? cwd, env: {} };
    // This stands in until the launch has been read, and says that it has not.
    const unread = manifest && (before || session.begun) && resumableFrom(manifest, session.id, UNKNOWN_LAUNCH, pane);
    this.resumable = unread ? { ...unread, title: before?.title, source: process ?? undefined } : null;
    if (unread && process) void this.read(manifest, unread, process, commandLine);
  }

  private async read(manifest: Manifest, { session, cwd }: Resumable, source: ProcessRef, told?: CommandLine) {
    const { pane } = this;
    const launch = await readLaunch(source.pid, pane, manifest);
    const env = await pane.parts.launcher.environmentFor(pane);
    const commandLine = told ?? launch.commandLine;
    const read = resumableFrom(manifest, session, { ...launch, commandLine }, { cwd, env });
    if (!read || this.resumable?.source !== source || this.resumable.session !== session) return;
    this.resumable = { ...this.resumable, ...read };
    pane.publish();
  }

  /** No other session has taken the pane. Some agents tell theirs only with the next prompt. */
  private get isInView(): boolean {
    const { state, terminal } = this.pane;
    const session = this.resumable?.session;
    if (!session) return false;
    if (state.session) return state.session.id === session;
    return state.agent === null || !!terminal?.foreground?.argv.some((word) => word.endsWith(session));
  }

  private keepTitle(): void {
    const { resumable, title } = this;
    if (!resumable || !title || title === resumable.title || !this.isInView) return;
    const { process } = this.pane.collector;
    // The shell's own title may come before the news of the agent's death.
    if (!process || isAlive(process)) this.resumable = { ...resumable, title };
  }
}
