// Keeps track of the session that a pane could resume: that of its latest agent, unless the user has quit that agent.

import path from 'node:path';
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
import type { LaunchRequest } from '../launcher';
import { type AgentLaunch, readLaunch, UNKNOWN_LAUNCH } from '../resume/agent-launch';
import { asTyped } from '../resume/as-typed';
import { isUnread, omissionsOf, type Resumable, resumableFrom } from '../resume/resumable';
import type { AgentShell } from '../shell/agent-shell';
import type { PaneTerminal } from './pane-terminal';

/**
 * The agent's command line, read from a hook's payload. An agent that overwrites its own command line in the process
 * table sends the original with its hooks.
 */
function commandLineIn(payload: Payload, { resume }: Manifest): CommandLine | undefined {
  const argv = resume?.argv ? valuesAt(payload, `${resume.argv}.*`).map(String) : [];
  return argv.length > 0 ? { argv, accuracy: 'exact' } : undefined;
}

const requestFor = ({ command, cwd, env, as_typed }: Resumable): LaunchRequest => ({
  command,
  cwd,
  env,
  skipsFunctions: !as_typed,
});

interface Parts {
  tracker: Pick<Tracker, 'state' | 'manifest' | 'sessionTitle'>;
  terminal: PaneTerminal;
  manifests: Manifests;
  agentProcess(): ProcessRef | null;
  cwd(): string;
  /** The command that the pane was started with, unless that was a shell. */
  command(): string[] | undefined;
  /** What the pane's shell was given to run at its first prompt, until that has ended. */
  firstCommand(): LaunchRequest | undefined;
  agentShell: Pick<AgentShell, 'inspect'>;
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
  get resumableWithoutAsking(): LaunchRequest | null {
    const { resumable } = this;
    return resumable?.omitted.length === 0 && isFolder(resumable.cwd) ? requestFor(resumable) : null;
  }

  /** Gives the session to resume, or throws the reason why not. `job` is something that runs in the pane's shell. */
  check({ paneId, job, force }: { paneId: string; job: string | undefined; force: boolean }): LaunchRequest {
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
        `Resume cannot repeat ${omitted}, so the session may have more access than before`,
        { cli: 'to go on, choose Resume anyway or add --force', window: 'to go on, choose Resume anyway' },
      );
    }
    return requestFor(resumable);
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

  /** The agent has ended with its keeper, so a key that the user has just pressed did not quit it. */
  terminalLost(): void {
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
    const { terminal, manifests, command, environment, agentShell, onLateChange } = this.parts;
    const first = this.parts.firstCommand();
    const clientPid = terminal.inner.current?.relays.at(-1);
    const context = { manifests, rootPid: terminal.pid, command: command(), clientPid };
    const launch = await readLaunch(source.pid, context, manifest);
    const env = await environment();
    const keep = (read: Resumable | null) => {
      if (!read || this.resumable?.source !== source || this.resumable.session !== session) return;
      this.resumable = { ...this.resumable, ...read };
      onLateChange();
    };
    const from = (known: Partial<AgentLaunch>) =>
      resumableFrom(manifest, session, { ...launch, ...known }, { cwd, env });

    // The shell will add again whatever it added to a command that Codemux gave it. An agent under a multiplexer may be another.
    if (first?.command && manifests.runBy(first.command) === manifest && clientPid === undefined) {
      const commandLine = { argv: first.command, accuracy: 'exact' as const };
      const read = from({ commandLine, env: { ...env, ...first.env }, wrappers: [] });
      return keep(read && { ...read, as_typed: !first.skipsFunctions });
    }
    const read = from({ commandLine: fromHook ?? launch.commandLine });
    keep(read);
    if (!read || !manifest.resume) return;
    const shell = await agentShell.inspect([path.basename(read.command[0] ?? '')], { cwd: read.cwd, env });
    keep(asTyped(read, launch.env, shell, manifest.resume));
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
