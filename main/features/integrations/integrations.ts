// Caches the state of each agent's hooks for the windows, and installs or removes them on request.

import { CodemuxError } from '../../../protocol/errors';
import type { AgentFacts, Integration, IntegrationsView } from '../../../protocol/integrations';
import type { Params } from '../../../protocol/methods';
import { agentsNamed, type HookedAgent, install, uninstall, writeNotifier } from '../../agents/hooks';
import type { Manifests } from '../../agents/manifests';
import type { Panes } from '../../panes/panes';
import { Emitter } from '../../system/emitter';
import type { HomePaths } from '../../system/home';
import type { Notices } from '../../system/notices';
import type { SettingsFile } from '../../system/settings/settings-file';
import type { HookRouter } from '../attribution/hook-router';
import { Confirmations } from './confirmations';
import { type FactsContext, factsOf } from './facts';
import { RunningAgents } from './running-agents';

/** A busy agent's last event changes many times a second. */
const DEBOUNCE_MS = 500;

export interface Dependencies {
  paths: HomePaths;
  notices: Notices;
  settings: SettingsFile;
  manifests: Manifests;
  environment: Promise<Record<string, string>>;
  /** The agents whose hooks were added or updated at start-up. */
  rehooked: Promise<string[]>;
  panes: Panes;
  router: HookRouter;
}

type Known = AgentFacts & Pick<Integration, 'pending'>;

/**
 * The fields of the previous check to keep until the agent's program has answered again, so that its row does not
 * flicker.
 */
function carriedOver(before: AgentFacts, now: AgentFacts): Partial<AgentFacts> {
  if (!now.installed) return {};
  const { version, newer_than_tested, trusted, hooked, fault } = before;
  const hasTrust = now.registered && !now.fault && trusted !== null;
  return { version, newer_than_tested, ...(hasTrust && { trusted, hooked, fault }) };
}

export class Integrations {
  readonly changed = new Emitter<IntegrationsView>();
  readonly runningAgents: RunningAgents;
  private readonly known = new Map<string, Known>();
  /** A token for the latest check of each agent. A slow result of an earlier check is dropped. */
  private readonly latestChecks = new Map<string, symbol>();
  private sent = '';
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly deps: Dependencies) {
    this.runningAgents = new RunningAgents(deps);
    const confirmations = new Confirmations(deps);
    this.runningAgents.fellSilent.on(({ agent, pane }) => confirmations.noteSilence(agent, pane));
    confirmations.changed.on((name) => {
      if (!this.known.has(name)) return;
      for (const agent of this.agents(name)) void this.checkAgent(agent).then(() => this.publish());
    });
    this.runningAgents.changed.on(() => this.publish());
    deps.panes.updated.on(() => {
      this.timer ??= setTimeout(() => this.publish(), DEBOUNCE_MS).unref();
    });
    void deps.rehooked.then((names) => this.adviseRestarts(names));
  }

  view(): IntegrationsView {
    const agents = this.agents().flatMap(({ name }) => this.known.get(name) ?? []);
    return { agents: agents.map((facts) => this.withActivity(facts)), warnings: this.runningAgents.warnings() };
  }

  async quickReport(): Promise<Integration[]> {
    const context = await this.context();
    const agents = await Promise.all(this.agents().map((agent) => factsOf(agent, context, { quick: true })));
    return agents.map((facts) => this.withActivity({ ...facts, pending: facts.installed }));
  }

  async check(): Promise<void> {
    void this.runningAgents.recheck();
    await Promise.all(this.agents().map((agent) => this.checkAgent(agent)));
    this.publish();
  }

  async install({ agent: name, pane_id, ...options }: Params<'integration.install'>): Promise<void> {
    const { panes, paths, notices } = this.deps;
    const context = await (pane_id === undefined ? this.context() : this.runningAgents.contextOf(panes.get(pane_id)));
    await this.change(name, async (agent) => {
      const { action, problem } = await install(agent, context, options);
      if (action !== 'unchanged') this.runningAgents.hooksChanged(agent.name);
      for (const { level, text } of writeNotifier(paths)) notices.add(level, text);
      if (problem) throw new CodemuxError('refused', problem);
    });
  }

  async uninstall(name: string): Promise<void> {
    const context = await this.context();
    await this.change(name, async (agent) => {
      uninstall(agent, context);
      this.runningAgents.hooksRemoved(agent.name);
    });
  }

  private agents(name?: string): HookedAgent[] {
    return agentsNamed(name, this.deps.manifests);
  }

  private async context(): Promise<FactsContext> {
    const { paths, environment, settings } = this.deps;
    return { paths, env: await environment, registers: settings.current.register_hooks };
  }

  private withActivity(facts: Known): Integration {
    const last_event = this.deps.router.lastEvents.get(facts.agent) ?? null;
    return { ...facts, last_event, restart: this.runningAgents.toRestart(facts.agent) };
  }

  /** Checks the agent again afterwards, also after a failure, since the edit may have been partly made. */
  private async change(name: string, edit: (agent: HookedAgent) => Promise<void>): Promise<void> {
    for (const agent of this.agents(name)) {
      await edit(agent).finally(async () => {
        await Promise.all([this.checkAgent(agent), this.runningAgents.recheck()]);
        this.publish();
      });
    }
  }

  /** Resolves once the agent's files are read. Its version, and whether it trusts the hooks, are filled in later. */
  private async checkAgent(agent: HookedAgent): Promise<void> {
    const token = Symbol();
    this.latestChecks.set(agent.name, token);
    const keep = (facts: Known) => this.latestChecks.get(agent.name) === token && this.known.set(agent.name, facts);
    const context = await this.context();
    const quick = await factsOf(agent, context, { quick: true });
    const before = this.known.get(agent.name);
    keep({ ...quick, pending: quick.installed, ...(before && carriedOver(before, quick)) });
    if (!quick.installed) return;
    void factsOf(agent, context).then((facts) => keep({ ...facts, pending: false }) && this.publish());
  }

  private publish(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const view = this.view();
    const text = JSON.stringify(view);
    if (text !== this.sent) this.changed.emit(view);
    this.sent = text;
  }

  private adviseRestarts(changed: string[]): void {
    const running = this.agents().flatMap(({ name, label }) => {
      if (changed.includes(name)) this.runningAgents.hooksChanged(name);
      const panes = this.runningAgents.toRestart(name);
      return panes.length > 0 ? `${label} in ${panes.join(', ')}` : [];
    });
    if (running.length === 0) return;
    this.deps.notices.add('info', `Restart these agents, so that they load the new hooks: ${running.join('; ')}.`);
    this.publish();
  }
}
