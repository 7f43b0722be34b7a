// Keeps track of the session that a pane could resume: that of its latest agent, unless the user has quit that agent.

import { CodemuxError } from '../../../protocol/errors';
import { asTitle, shellQuote } from '../../../protocol/text';
import type { ResumeOffer } from '../../../protocol/view';
import type { Manifest, Manifests } from '../../agents/manifests';
import { type Payload, valuesAt } from '../../agents/shared/payload';
import type { Translation } from '../../agents/translator';
import { wasToldToLeave } from '../../status/occupant';
import { isFolder } from '../../system/files';
import { type CommandLine, isAlive, isSameProcess, type ProcessRef } from '../../system/processes';
import type { Tracker } from '../evidence/tracker';
import { readLaunch, UNKNOWN_LAUNCH } from '../resume/agent-launch';
import { isUnread, omissionsOf, type Resumable, resumableFrom } from '../resume/resumable';
import type { PaneTerminal } from './pane-terminal';

/**
 * The agent's command line, read from a hook's payload. An agent that overwrites its own command line in the process
 * table sends the original with its hooks.
 */
function commandLineIn(payload: Payload, { resume }: Manifest): CommandLine | undefined {
  const argv = resume?.argv ? valuesAt(payload, `${resume.argv}.*`).map(String) : [];
  return argv.length > 0 ? { argv, accuracy: 'exact' } : undefined;
}

interface Parts {
  tracker: Pick<Tracker, 'state' | 'manifest' | 'sessionTitle'>;
  terminal: PaneTerminal;
  manifests: Manifests;
  agentProcess(): ProcessRef | null;
  cwd(): string;
  /** The command that the pane was started with, unless that was a shell. */
  command(): string[] | undefined;
  /** The variables that a command gets in this pane. */
  environment(): Promise<Record<string, string>>;
  /** The agent's launch options have been read, some time after the call that asked for them. */
  onLateChange(): void;
}

export class Resumption {
  private hadSession = false;

  constructor(
    public resumable: Resumable | null,
    private readonly parts: Parts,
  ) {}

  get offer(): ResumeOffer | null {
    const { resumable } = this;
    if (!resumable) return null;
    const command = resumable.command.map(shellQuote).join(' ');
    return { agent: resumable.agent, command, omitted: omissionsOf(resumable) };
  }

  /** The session, if it can be resumed exactly as it was launched. */
  get resumableWithoutAsking(): Resumable | null {
    const { resumable } = this;
    return resumable?.omitted.length === 0 && isFolder(resumable.cwd) ? resumable : null;
  }

  /** Gives the session to resume, or throws the reason why not. `job` is something that runs in the pane's shell. */
  check({ paneId, job, force }: { paneId: string; job: string | undefined; force: boolean }): Resumable {
    const { resumable } = this;
    if (!resumable) throw new CodemuxError('refused', `${paneId} has no session to resume`);
    // The agent replaces the shell, and the shell's jobs would end with it.
    if (job)
      throw new CodemuxError(
        'refused',
        `resuming would end "${asTitle(job)}" in ${paneId}; end it first, or type the resume command yourself`,
      );
    if (!isFolder(resumable.cwd))
      throw new CodemuxError('not_found', `the session's folder, ${resumable.cwd}, is gone`);
    if (resumable.omitted.length > 0 && !force) {
      const omitted = omissionsOf(resumable).join(', ');
      throw new CodemuxError(
        'refused',
        `Resume cannot repeat ${omitted}, so the session may have more access than before; to go on, choose Resume anyway or add --force`,
      );
    }
    return resumable;
  }

  decline(): void {
    this.resumable = null;
  }

  /**
   * The session's title. The saved one is used while Resume is offered, and after resuming, because agents are slow to
   * set the title again.
   */
  get title(): string | null {
    const { tracker, terminal } = this.parts;
    return tracker.sessionTitle(terminal.shown?.title ?? '', this.isCurrent ? this.resumable?.title : undefined);
  }

  hooked({ signals }: Translation, payload: Payload = {}): void {
    const { manifest } = this.parts.tracker;
    if (signals.some((signal) => signal.type === 'sessionEnded' && signal.how === 'quit')) this.resumable = null;
    this.record(manifest ? commandLineIn(payload, manifest) : undefined);
    if (signals.some((signal) => signal.type === 'turnEnded')) this.readAgain();
  }

  /**
   * Called after the app restarts, to read a running agent's launch again. An earlier release of Codemux recorded less
   * about the launch than can be read now.
   */
  catchUp(): void {
    const { state, manifest } = this.parts.tracker;
    if (state.session?.id === this.resumable?.session && !manifest?.resume?.argv) this.record();
  }

  /** The pane no longer shows its agent, which keeps running elsewhere. */
  forget(): void {
    this.resumable = null;
    this.hadSession = false;
  }

  /** The pane has begun to show an agent that was already running. */
  followSession(): void {
    this.record();
  }

  /**
   * Drops the session if the user has quit the agent. Most agents send the same hook for a quit as for a shutdown, or
   * send no hook, so the user's keystrokes tell the two apart.
   */
  followOccupant(): void {
    const { state } = this.parts.tracker;
    if (this.hadSession && state.agent === null && wasToldToLeave(state, Date.now())) this.resumable = null;
    this.hadSession = state.agent !== null && (this.hadSession || state.session !== null);
    this.keepTitle();
  }

  /**
   * Records the session, once for each session and process, since the user may have resumed it by hand with other
   * options.
   */
  private record(commandLine?: CommandLine): void {
    const { state, manifest } = this.parts.tracker;
    const { session } = state;
    const process = this.parts.agentProcess();
    if (!session || session.headless) return;
    const before = session.id === this.resumable?.session ? this.resumable : null;
    if (before && (!process || (before.source && isSameProcess(before.source, process)))) return;
    const pane = { cwd: before?.cwd ?? this.parts.cwd(), env: {} };
    // Until the launch has been read, this record says that its options and variables are unknown.
    const unread = manifest && (before || session.begun) && resumableFrom(manifest, session.id, UNKNOWN_LAUNCH, pane);
    this.resumable = unread ? { ...unread, title: before?.title, source: process ?? undefined } : null;
    if (unread && process) void this.read(manifest, unread, process, commandLine);
  }

  /** The first reading of the launch may have failed, or the app may have quit before it ended. */
  private readAgain(): void {
    const { resumable } = this;
    const { manifest } = this.parts.tracker;
    if (manifest && resumable?.source && isUnread(resumable) && this.isCurrent && isAlive(resumable.source))
      void this.read(manifest, resumable, resumable.source);
  }

  private async read(manifest: Manifest, { session, cwd }: Resumable, source: ProcessRef, fromHook?: CommandLine) {
    const { terminal, manifests, command, environment, onLateChange } = this.parts;
    const clientPid = terminal.inner.current?.relays.at(-1);
    const context = { manifests, rootPid: terminal.pid, command: command(), clientPid };
    const launch = await readLaunch(source.pid, context, manifest);
    const env = await environment();
    const commandLine = fromHook ?? launch.commandLine;
    const read = resumableFrom(manifest, session, { ...launch, commandLine }, { cwd, env });
    if (!read || this.resumable?.source !== source || this.resumable.session !== session) return;
    this.resumable = { ...this.resumable, ...read };
    onLateChange();
  }

  /** Whether no other session has taken over the pane. Some agents report their session only with the next prompt. */
  private get isCurrent(): boolean {
    const { state } = this.parts.tracker;
    const session = this.resumable?.session;
    if (!session) return false;
    if (state.session) return state.session.id === session;
    return state.agent === null || !!this.parts.terminal.foreground?.argv.some((word) => word.endsWith(session));
  }

  private keepTitle(): void {
    const { resumable, title } = this;
    if (!resumable || !title || title === resumable.title || !this.isCurrent) return;
    const process = this.parts.agentProcess();
    // If the agent has died, the title may already be the shell's, although the exit has not been reported yet.
    if (!process || isAlive(process)) this.resumable = { ...resumable, title };
  }
}
