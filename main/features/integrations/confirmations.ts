// Records which version of an agent has sent a hook, or has run a turn without sending one.
import path from 'node:path';
import { agentsNamed, commandOf, type HookedAgent, hooksChangedAt, hooksFingerprint, status } from '../../agents/hooks';
import type { Manifests } from '../../agents/manifests';
import { agentVersion } from '../../agents/shared/install/version';
import { withoutLeaks } from '../../panes/environment/leaks';
import type { TerminalPane } from '../../panes/terminal/terminal-pane';
import { Emitter } from '../../system/emitter';
import type { HomePaths } from '../../system/home';
import { argvOf, environmentOf, refOf, startTimeOf } from '../../system/processes';
import { Queue } from '../../system/queue';
import { findExecutable } from '../../terminals/executables';
import type { HookRouter } from '../attribution/hook-router';
import { findRecord, type HeardRecord, programFile, saveRecord } from './heard-records';

/** macOS gives a process's start in whole seconds. */
const START_TIME_ERROR_MS = 1000;
/**
 * How often hooks from headless runs are checked. A script may run an agent many times a minute, and each check may
 * start the agent again to get its version.
 */
const HEADLESS_PAUSE_MS = 10 * 60_000;
const SENDERS_KEPT = 1000;

interface Dependencies {
  paths: HomePaths;
  manifests: Manifests;
  environment: Promise<Record<string, string>>;
  router: HookRouter;
}

/** Reads the arguments, environment and start time of an agent's process, which are unavailable once it exits. */
function launchOf(pid: number | undefined, pane: TerminalPane | undefined) {
  const ref = pid === undefined ? null : refOf(pid);
  return {
    argv: [...(pane?.terminal.foreground?.argv ?? []).slice(0, 2), ...(ref ? argvOf(ref.pid).slice(0, 2) : [])],
    env: ref ? withoutLeaks(environmentOf(ref.pid)) : {},
    // A process that ended while the app was away may be of any age.
    startedAt: ref ? startTimeOf(ref) : pid === undefined ? null : 0,
  };
}

export class Confirmations {
  /** Emits an agent's name when its hooks first arrive, and when they stop arriving. */
  readonly changed = new Emitter<string>();
  /** The agent processes that have sent a hook, and when. Only the first hook of each process is checked. */
  private readonly senders = new Map<string, number>();
  private readonly queue = new Queue();

  constructor(private readonly deps: Dependencies) {
    deps.router.afterHook.on(({ manifest: { agent }, hook: { caller }, pane }) => {
      const pid = caller?.pid ?? pane?.agentProcess?.pid;
      const isOneOfMany = !pid || caller?.headless;
      // Some agents reload their hooks while they run, so a process is checked again after each change to the hooks.
      const sender = `${agent} ${hooksChangedAt(deps.paths, agent)} ${isOneOfMany ? '' : pid}`;
      const heardAt = this.senders.get(sender);
      if (heardAt !== undefined && (!isOneOfMany || performance.now() - heardAt < HEADLESS_PAUSE_MS)) return;
      if (this.senders.size >= SENDERS_KEPT) this.senders.clear();
      this.senders.set(sender, performance.now());
      this.note(agent, 'heard', launchOf(pid, pane));
    });
  }

  /** The pane's agent has run a turn, and none of its hooks came. */
  noteSilence(agent: string, pane: TerminalPane): void {
    // Forget the agent's processes, so that the next hook from any of them marks the hooks as working again.
    for (const sender of this.senders.keys()) if (sender.startsWith(`${agent} `)) this.senders.delete(sender);
    this.note(agent, 'silent', launchOf(pane.agentProcess?.pid, pane));
  }

  private note(name: string, outcome: HeardRecord['outcome'], launch: ReturnType<typeof launchOf>): void {
    const agent = agentsNamed(undefined, this.deps.manifests).find((known) => known.name === name);
    // If the record cannot be written, the agent stays unconfirmed, and `doctor` reports the home folder's fault.
    if (agent) this.queue.run(() => this.record(agent, outcome, launch)).catch(() => {});
  }

  private async record(agent: HookedAgent, outcome: HeardRecord['outcome'], launch: ReturnType<typeof launchOf>) {
    const { paths, environment } = this.deps;
    const env = { ...(await environment), ...launch.env };
    const named = launch.argv.find((word) => path.isAbsolute(word) && path.basename(word) === agent.command);
    const executable = named ?? findExecutable(commandOf(agent, env), env);
    const program = programFile(executable);
    const found = await status(agent, { paths, env }, { quick: true });
    const hooks = hooksFingerprint(agent, { paths, env }, found);
    // Ignore a process that started before the agent or its hooks were updated: it still runs the old ones.
    const changedAt = Math.max(program?.changedAt ?? 0, agent.reloads ? 0 : hooksChangedAt(paths, agent.name));
    if (!hooks || (launch.startedAt ?? Infinity) + START_TIME_ERROR_MS < changedAt) return;

    const files = { program: program?.id ?? null, hooks };
    // Reuse the recorded version of an npm agent: it is slow to print its version, and each upgrade replaces its file.
    // Any other executable may be a launcher that stays the same across upgrades.
    const isFromNpm = program?.file.split(path.sep).includes('node_modules');
    const known = isFromNpm ? findRecord(paths, agent.name, { ...files, agent_version: null }) : undefined;
    const agent_version = known?.agent_version ?? (executable && (await agentVersion(agent, executable, env)));
    const before = findRecord(paths, agent.name, { ...files, agent_version });
    saveRecord(paths, agent.name, { ...files, agent_version, outcome, at: Date.now() });
    if (before?.outcome !== outcome) this.changed.emit(agent.name);
  }
}
