// Checks the hooks of each agent that starts in a pane, and remembers which agents were already running when their
// hooks changed.

import { isDeepStrictEqual } from 'node:util';
import type { HookFault, PaneWarning } from '../../../protocol/integrations';
import type { Status } from '../../../protocol/status';
import {
  agentsNamed,
  type HookContext,
  type HookedAgent,
  type HookStatus,
  notifierStatus,
  projectAround,
  status,
} from '../../agents/hooks';
import type { Manifests } from '../../agents/manifests';
import { withoutLeaks } from '../../panes/environment/leaks';
import type { Pane } from '../../panes/pane';
import type { Panes } from '../../panes/panes';
import type { TerminalPane } from '../../panes/terminal/terminal-pane';
import { Emitter } from '../../system/emitter';
import { type HomePaths, homeIn } from '../../system/home';
import { argvOf, cwdOf, environmentOf } from '../../system/processes';
import { Queue } from '../../system/queue';
import { hookFault, notifierFault, remedyOnCard, silentFault, uninstalledFault } from './faults';

/** A turn's hooks may arrive a little after the status report that ends it. */
const HOOKS_FOLLOW_MS = 3000;

interface Dependencies {
  panes: Panes;
  paths: HomePaths;
  manifests: Manifests;
  environment: Promise<Record<string, string>>;
}

interface RunningAgent {
  pane: TerminalPane;
  agent: HookedAgent;
  pid: number | undefined;
  status: Status;
  checks: Queue;
  fault: HookFault | null;
  /** The state of the agent's hooks at the last check. */
  hooks: HookStatus['state'] | null;
  /**
   * Set if the agent's hooks have changed since it started. It is `heard` if a hook had arrived from the agent before
   * the change, and `unheard` otherwise.
   */
  staleHooks: 'unheard' | 'heard' | null;
  dismissed: boolean;
  /** When the pane's last turn had ended, as the agent arrived. That turn was another process's. */
  earlierResultAt: number | undefined;
  /** `suspected` once it has run a turn without a hook, and `certain` when no late hook has followed either. */
  silence: 'suspected' | 'certain' | null;
}

/** Whether a hook has arrived from the agent. Only a hook gives a pane a session. */
const isHeard = ({ pane }: RunningAgent) => pane.state.session !== null;
const needsRestart = (running: RunningAgent) =>
  running.staleHooks === 'unheard' ? !isHeard(running) : !!running.staleHooks;

function faultOf({ agent, fault, staleHooks }: RunningAgent): HookFault | null {
  const restart = { cause: `${agent.label} was started before its hooks changed.`, remedy: 'Restart it.', mend: null };
  return fault ?? (staleHooks && restart);
}

/** The agent's reports or title have shown a whole turn, or it has taken a prompt and shown nothing. */
function hasRunTurn({ pane, earlierResultAt }: RunningAgent): boolean {
  const { result, hearing } = pane.state;
  return (
    hearing.overdue || (!!result && result.at !== earlierResultAt && ['finished', 'failed'].includes(result.outcome))
  );
}

/** Hooks in these states may still run. */
const MAY_RUN: RunningAgent['hooks'][] = ['outdated', 'edited', 'conflict'];

/** Reports the hooks' fault to the pane's reducer, which shows "Not heard" if the fault keeps hooks from arriving. */
function reportToPane(running: RunningAgent): void {
  const { pane, agent, hooks, staleHooks } = running;
  const found = hooks === 'uninstalled' ? uninstalledFault(agent) : faultOf(running);
  const fault = found && { cause: found.cause, remedy: remedyOnCard(found) };
  if (pane.state.agent !== agent.name || isDeepStrictEqual(fault, pane.state.hearing.hookFault)) return;
  const silences = !!fault && !MAY_RUN.includes(hooks) && staleHooks !== 'heard';
  pane.tell('its hooks were checked', { type: 'hooksChecked', fault, silences });
}

/**
 * Whether to check the hooks again after a status change. Files are cheap to read again, but asking whether the agent
 * trusts the hooks starts a program.
 */
function mayBeFixed(running: RunningAgent): boolean {
  const { agent, pane, status, fault, hooks } = running;
  const leftOpeningDialog = status === 'permission' && pane.state.turn === null;
  return agent.trust && leftOpeningDialog ? !isHeard(running) : fault !== null && hooks !== 'installed';
}

export class RunningAgents {
  readonly changed = new Emitter();
  /** An agent whose hooks look right has run a turn, and none of them came. */
  readonly fellSilent = new Emitter<{ agent: string; pane: TerminalPane }>();
  private readonly byPane = new Map<string, RunningAgent>();

  constructor(private readonly deps: Dependencies) {
    deps.panes.updated.on((pane) => pane.kind === 'terminal' && this.follow(pane));
    for (const pane of deps.panes.terminals()) this.follow(pane);
  }

  warnings(): Record<string, PaneWarning> {
    const warnings: Record<string, PaneWarning> = {};
    for (const [id, running] of this.byPane) {
      // No warning if hooks do arrive: they may be set where Codemux does not look, such as a launch option. Outdated
      // hooks still get one, because some events may be missing.
      if (running.dismissed || (isHeard(running) && running.hooks !== 'outdated')) continue;
      const fault = faultOf(running) ?? (running.silence === 'certain' ? silentFault(running.agent) : null);
      if (fault) warnings[id] = { agent: running.agent.name, ...fault };
    }
    return warnings;
  }

  toRestart(agent: string): string[] {
    return this.of(agent).flatMap((running) => (needsRestart(running) ? running.pane.id : []));
  }

  dismiss(paneId: string): void {
    const running = this.byPane.get(paneId);
    if (running) running.dismissed = true;
    this.changed.emit();
  }

  hooksChanged(agent: string): void {
    for (const running of this.of(agent)) this.markStaleHooks(running);
  }

  hooksRemoved(agent: string): void {
    for (const running of this.of(agent)) running.staleHooks = null;
  }

  async recheck(): Promise<void> {
    await Promise.all(
      [...this.byPane.values()].map((running) => (running.fault || !isHeard(running)) && this.check(running)),
    );
  }

  /** Uses the agent's own environment, because it may have been started with variables that move its settings. */
  async contextOf(pane: Pane): Promise<HookContext & { cwd: string }> {
    const pid = pane.agentProcess?.pid;
    const env = { ...(await this.deps.environment), ...(pid && withoutLeaks(environmentOf(pid))) };
    return { paths: this.deps.paths, env, cwd: (pid && cwdOf(pid)) || pane.cwd };
  }

  private of(agent: string): RunningAgent[] {
    return [...this.byPane.values()].filter((running) => running.agent.name === agent);
  }

  private markStaleHooks(running: RunningAgent): void {
    if (!running.agent.reloads) running.staleHooks = isHeard(running) ? 'heard' : 'unheard';
  }

  private follow(pane: TerminalPane): void {
    const name = pane.closed ? null : pane.state.agent;
    const pid = pane.agentProcess?.pid;
    const { status } = pane.state.shown;
    const known = this.byPane.get(pane.id);
    if (known?.agent.name === name && known.pid === pid) {
      if (known.status !== status && mayBeFixed(known)) void this.check(known);
      known.status = status;
      this.checkSilence(known);
      return;
    }
    this.byPane.delete(pane.id);
    const agent = name && agentsNamed(undefined, this.deps.manifests).find((hooked) => hooked.name === name);
    if (!agent) return;
    const unchecked = { fault: null, hooks: null, staleHooks: null, dismissed: false, silence: null };
    const running = {
      pane,
      agent,
      pid,
      status,
      checks: new Queue(),
      earlierResultAt: pane.state.result?.at,
      ...unchecked,
    };
    this.byPane.set(pane.id, running);
    void this.check(running);
  }

  private checkSilence(running: RunningAgent): void {
    if (running.silence || isHeard(running) || !hasRunTurn(running)) return;
    const { agent, pane, pid } = running;
    running.silence = 'suspected';
    setTimeout(() => {
      if (this.byPane.get(pane.id) !== running || isHeard(running)) return;
      // Reports also come through ssh and from containers, where the agent has none of this machine's hooks.
      const commands = [pane.terminal.foreground?.argv ?? [], pid ? argvOf(pid) : []];
      const runsHere = commands.some((argv) => this.deps.manifests.runBy(argv)?.agent === agent.name);
      if (!runsHere || running.hooks !== 'installed' || faultOf(running)) return;
      running.silence = 'certain';
      this.fellSilent.emit({ agent: agent.name, pane });
      this.changed.emit();
    }, HOOKS_FOLLOW_MS).unref();
  }

  private check(running: RunningAgent): Promise<void> {
    return running.checks.run(async () => {
      const found = await this.hooksOf(running);
      const isInPlace = found.state === 'installed';
      if (isInPlace && running.hooks && running.hooks !== 'installed') this.markStaleHooks(running);
      running.hooks = found.state;
      running.fault = hookFault(found) ?? (isInPlace ? notifierFault(notifierStatus(this.deps.paths)) : null);
      reportToPane(running);
      this.changed.emit();
    });
  }

  /** The state of the user-level hooks, or of the project's if only those are installed. */
  private async hooksOf(running: RunningAgent): Promise<HookStatus> {
    const { pane, agent } = running;
    const user = await this.contextOf(pane);
    const projects = agent.needsUserScope ? [] : [...new Set([user.cwd, projectAround(user.cwd, homeIn(user.env))])];
    for (const context of [user, ...projects.map((project) => ({ ...user, project }))]) {
      const found = await status(agent, context, { quick: true });
      if (found.state === 'installed') return agent.trust && !isHeard(running) ? status(agent, context) : found;
    }
    return status(agent, user, { quick: true });
  }
}
