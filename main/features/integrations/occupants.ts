// Checks the hooks of each agent that starts in a pane, and remembers which ones were running when theirs changed.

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
import type { HomePaths } from '../../system/home';
import { homeIn } from '../../system/home';
import { cwdOf, environmentOf } from '../../system/processes';
import { Queue } from '../../system/queue';
import { hookFault, notifierFault, uninstalledFault } from './faults';

interface Dependencies {
  panes: Panes;
  paths: HomePaths;
  manifests: Manifests;
  environment: Promise<Record<string, string>>;
}

interface Occupant {
  pane: TerminalPane;
  agent: HookedAgent;
  pid: number | undefined;
  status: Status;
  checks: Queue;
  fault: HookFault | null;
  /** How its hooks stood at the last check. */
  hooks: HookStatus['state'] | null;
  /** Its hooks have changed since it started: `deaf` when none of them had been heard by then. */
  behind: 'deaf' | 'heard' | null;
  dismissed: boolean;
}

/** Only a hook names a session. */
const isHeard = ({ pane }: Occupant) => pane.state.session !== null;
const needsRestart = (occupant: Occupant) => (occupant.behind === 'deaf' ? !isHeard(occupant) : !!occupant.behind);

function faultOf({ agent, fault, behind }: Occupant): HookFault | null {
  const restart = { cause: `${agent.label} was started before its hooks changed.`, remedy: 'Restart it.', mend: null };
  return fault ?? (behind && restart);
}

/** Hooks in these states may run all the same. */
const MAY_RUN: Occupant['hooks'][] = ['outdated', 'edited', 'conflict'];

/** The reducer shows an agent that its hooks' fault keeps from being heard. */
function tellPane(occupant: Occupant): void {
  const { pane, agent, hooks, behind } = occupant;
  const found = hooks === 'uninstalled' ? uninstalledFault(agent) : faultOf(occupant);
  const fault = found && { cause: found.cause, remedy: found.remedy };
  if (pane.state.agent !== agent.name || isDeepStrictEqual(fault, pane.state.hearing.hookFault)) return;
  const silences = !!fault && !MAY_RUN.includes(hooks) && behind !== 'heard';
  pane.tell('its hooks were checked', { type: 'hooksChecked', fault, silences });
}

/** At a change of its status. Files are cheap to read again, but asking about trust starts a program. */
function mayHaveMended(occupant: Occupant): boolean {
  const { agent, pane, status, fault, hooks } = occupant;
  const leftOpeningDialog = status === 'permission' && pane.state.turn === null;
  return agent.trust && leftOpeningDialog ? !isHeard(occupant) : fault !== null && hooks !== 'installed';
}

export class Occupants {
  readonly changed = new Emitter();
  private readonly byPane = new Map<string, Occupant>();

  constructor(private readonly deps: Dependencies) {
    deps.panes.updated.on((pane) => pane.kind === 'terminal' && this.follow(pane));
    for (const pane of deps.panes.terminals()) this.follow(pane);
  }

  warnings(): Record<string, PaneWarning> {
    const warnings: Record<string, PaneWarning> = {};
    for (const [id, occupant] of this.byPane) {
      // Hooks may also come from where Codemux does not look, such as a launch option. But one is not all of them.
      if (occupant.dismissed || (isHeard(occupant) && occupant.hooks !== 'outdated')) continue;
      const fault = faultOf(occupant);
      if (fault) warnings[id] = { agent: occupant.agent.name, ...fault };
    }
    return warnings;
  }

  toRestart(agent: string): string[] {
    return this.of(agent).flatMap((occupant) => (needsRestart(occupant) ? occupant.pane.id : []));
  }

  dismiss(paneId: string): void {
    const occupant = this.byPane.get(paneId);
    if (occupant) occupant.dismissed = true;
    this.changed.emit();
  }

  hooksChanged(agent: string): void {
    for (const occupant of this.of(agent)) this.fallBehind(occupant);
  }

  hooksRemoved(agent: string): void {
    for (const occupant of this.of(agent)) occupant.behind = null;
  }

  async recheck(): Promise<void> {
    await Promise.all(
      [...this.byPane.values()].map((occupant) => (occupant.fault || !isHeard(occupant)) && this.check(occupant)),
    );
  }

  /** An agent may have been started with variables that move its settings. */
  async contextOf(pane: Pane): Promise<HookContext & { cwd: string }> {
    const pid = pane.agentProcess?.pid;
    const env = { ...(await this.deps.environment), ...(pid && withoutLeaks(environmentOf(pid))) };
    return { paths: this.deps.paths, env, cwd: (pid && cwdOf(pid)) || pane.cwd };
  }

  private of(agent: string): Occupant[] {
    return [...this.byPane.values()].filter((occupant) => occupant.agent.name === agent);
  }

  private fallBehind(occupant: Occupant): void {
    if (!occupant.agent.reloads) occupant.behind = isHeard(occupant) ? 'heard' : 'deaf';
  }

  private follow(pane: TerminalPane): void {
    const name = pane.closed ? null : pane.state.agent;
    const pid = pane.agentProcess?.pid;
    const { status } = pane.state.shown;
    const known = this.byPane.get(pane.id);
    if (known?.agent.name === name && known.pid === pid) {
      if (known.status !== status && mayHaveMended(known)) void this.check(known);
      known.status = status;
      return;
    }
    this.byPane.delete(pane.id);
    const agent = name && agentsNamed(undefined, this.deps.manifests).find((hooked) => hooked.name === name);
    if (!agent) return;
    const unchecked = { fault: null, hooks: null, behind: null, dismissed: false };
    const occupant = { pane, agent, pid, status, checks: new Queue(), ...unchecked };
    this.byPane.set(pane.id, occupant);
    void this.check(occupant);
  }

  private check(occupant: Occupant): Promise<void> {
    return occupant.checks.run(async () => {
      const found = await this.hooksOf(occupant);
      const isInPlace = found.state === 'installed';
      if (isInPlace && occupant.hooks && occupant.hooks !== 'installed') this.fallBehind(occupant);
      occupant.hooks = found.state;
      occupant.fault = hookFault(found) ?? (isInPlace ? notifierFault(notifierStatus(this.deps.paths)) : null);
      tellPane(occupant);
      this.changed.emit();
    });
  }

  /** The user's own hooks, unless only the project's would run. */
  private async hooksOf(occupant: Occupant): Promise<HookStatus> {
    const { pane, agent } = occupant;
    const user = await this.contextOf(pane);
    const projects = agent.needsUserScope ? [] : [...new Set([user.cwd, projectAround(user.cwd, homeIn(user.env))])];
    for (const context of [user, ...projects.map((project) => ({ ...user, project }))]) {
      const found = await status(agent, context, { quick: true });
      if (found.state === 'installed') return agent.trust && !isHeard(occupant) ? status(agent, context) : found;
    }
    return status(agent, user, { quick: true });
  }
}
