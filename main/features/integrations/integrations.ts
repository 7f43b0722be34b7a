// What the app knows of each agent's hooks, kept for its windows.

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
import { type FactsContext, factsOf } from './facts';
import { Occupants } from './occupants';

/** A busy agent's last event changes many times a second. */
const EVENTS_GATHER_MS = 500;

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

/** What the agent said last time stands until it answers again, so that its row does not flicker. */
function stillLikely({ version, trusted, fault }: AgentFacts, now: AgentFacts): Partial<AgentFacts> {
  if (!now.installed) return {};
  return now.hooked && !now.fault && trusted !== null ? { version, trusted, fault } : { version };
}

export class Integrations {
  readonly changed = new Emitter<IntegrationsView>();
  readonly occupants: Occupants;
  private readonly known = new Map<string, Known>();
  /** By agent, the latest look at it. A slow answer to an earlier one is dropped. */
  private readonly looks = new Map<string, symbol>();
  private sent = '';
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly deps: Dependencies) {
    this.occupants = new Occupants(deps);
    this.occupants.changed.on(() => this.announce());
    deps.panes.updated.on(() => {
      this.timer ??= setTimeout(() => this.announce(), EVENTS_GATHER_MS).unref();
    });
    void deps.rehooked.then((names) => this.adviseRestarts(names));
  }

  view(): IntegrationsView {
    const agents = this.agents().flatMap(({ name }) => this.known.get(name) ?? []);
    return { agents: agents.map((facts) => this.withActivity(facts)), warnings: this.occupants.warnings() };
  }

  async glance(): Promise<Integration[]> {
    const context = await this.context();
    const agents = await Promise.all(this.agents().map((agent) => factsOf(agent, context, { quick: true })));
    return agents.map((facts) => this.withActivity({ ...facts, pending: facts.installed }));
  }

  async check(): Promise<void> {
    void this.occupants.recheck();
    await Promise.all(this.agents().map((agent) => this.look(agent)));
    this.announce();
  }

  async install({ agent: name, pane_id, ...options }: Params<'integration.install'>): Promise<void> {
    const { panes, paths, notices } = this.deps;
    const context = await (pane_id === undefined ? this.context() : this.occupants.contextOf(panes.get(pane_id)));
    await this.change(name, async (agent) => {
      const { action, problem } = await install(agent, context, options);
      if (action !== 'unchanged') this.occupants.hooksChanged(agent.name);
      for (const { level, text } of writeNotifier(paths)) notices.add(level, text);
      if (problem) throw new CodemuxError('refused', problem);
    });
  }

  async uninstall(name: string): Promise<void> {
    const context = await this.context();
    await this.change(name, async (agent) => {
      uninstall(agent, context);
      this.occupants.hooksRemoved(agent.name);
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
    return { ...facts, last_event, restart: this.occupants.toRestart(facts.agent) };
  }

  /** Even a change that fails may have done part of its work. */
  private async change(name: string, edit: (agent: HookedAgent) => Promise<void>): Promise<void> {
    for (const agent of this.agents(name)) {
      await edit(agent).finally(async () => {
        await Promise.all([this.look(agent), this.occupants.recheck()]);
        this.announce();
      });
    }
  }

  /** Resolves once the files are read. The agent's version and trust follow. */
  private async look(agent: HookedAgent): Promise<void> {
    const look = Symbol();
    this.looks.set(agent.name, look);
    const keep = (facts: Known) => this.looks.get(agent.name) === look && this.known.set(agent.name, facts);
    const context = await this.context();
    const quick = await factsOf(agent, context, { quick: true });
    const before = this.known.get(agent.name);
    keep({ ...quick, pending: quick.installed, ...(before && stillLikely(before, quick)) });
    if (!quick.installed) return;
    void factsOf(agent, context).then((facts) => keep({ ...facts, pending: false }) && this.announce());
  }

  private announce(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const view = this.view();
    const text = JSON.stringify(view);
    if (text !== this.sent) this.changed.emit(view);
    this.sent = text;
  }

  private adviseRestarts(changed: string[]): void {
    const running = this.agents().flatMap(({ name, label }) => {
      if (changed.includes(name)) this.occupants.hooksChanged(name);
      const panes = this.occupants.toRestart(name);
      return panes.length > 0 ? `${label} in ${panes.join(', ')}` : [];
    });
    if (running.length === 0) return;
    this.deps.notices.add('info', `Restart these agents, so that they load the new hooks: ${running.join('; ')}.`);
    this.announce();
  }
}
