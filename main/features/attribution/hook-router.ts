// Delivers each hook to the pane that it belongs to, or else to the bus, which holds the statuses of agents outside the
// panes.

import type { HookCall } from '../../agents/hooks';
import type { Manifests } from '../../agents/manifests';
import { eventOf, sessionOf } from '../../agents/translator';
import type { TerminalPane } from '../../panes/terminal/terminal-pane';
import { Emitter } from '../../system/emitter';
import type { LiveBus } from '../bus/live-bus';
import type { Attribution, Placed, TracedHook } from './attribution';
import { DuplicateHooks } from './duplicate-hooks';

const awaitsReport = ({ state: { turn, report } }: TerminalPane) => !!turn && !!report && report.state !== 'working';

export class HookRouter {
  /** Each agent's latest hook since the app started. */
  readonly lastEvents = new Map<string, { event: string; at: number }>();
  /** These fire just before and just after a hook is applied to a status. */
  readonly beforeHook = new Emitter<Placed>();
  readonly afterHook = new Emitter<Placed>();
  private readonly duplicates = new DuplicateHooks();

  constructor(
    private readonly attribution: Attribution,
    private readonly manifests: Manifests,
    private readonly bus: LiveBus,
  ) {}

  async route(call: HookCall): Promise<void> {
    const { terminalId, agent, pid, ...hook } = call;
    if (!this.manifests.find(agent)) return void this.lastEvents.set(agent, { event: '', at: Date.now() });
    const traced = await this.attribution.trace(call);
    if (!traced) return;
    const { manifest, origin, direct } = traced;
    this.lastEvents.set(manifest.agent, { event: eventOf(manifest, hook), at: Date.now() });
    const sender = [terminalId, agent, origin?.runner?.pid, sessionOf(manifest, hook)].join();
    // Drop a duplicate hook, unless the pane's agent has exited since: then it comes from a new agent.
    if (this.duplicates.isDuplicate(sender, hook) && direct?.state.agent !== null) return;
    await this.attribution.place(traced, (placed) => this.deliver(placed, traced));
  }

  private async deliver(placed: Placed, { origin, isShared }: TracedHook): Promise<void> {
    const { pane, manifest, hook } = placed;
    // The agent's "working" status report may still be queued behind terminal output. Wait for it, because a report
    // that arrived after this hook would undo the hook.
    if (pane && awaitsReport(pane)) await Promise.allSettled([pane.terminal.sync()]);
    this.beforeHook.emit(placed);
    if (pane) pane.hook(manifest.agent, hook, isShared ? origin?.runner?.pid : undefined);
    else await this.bus.hook(manifest, hook);
    this.afterHook.emit(placed);
  }
}
