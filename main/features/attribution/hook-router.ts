// Delivers each hook to the pane that it belongs to, or else to the bus, which holds the statuses of agents outside the
// panes.

import { callIn, type HookCall } from '../../agents/hooks';
import type { Manifests } from '../../agents/manifests';
import { eventOf, sessionOf } from '../../agents/translator';
import type { TerminalPane } from '../../panes/terminal/terminal-pane';
import { Emitter } from '../../system/emitter';
import type { HookPost } from '../../system/rpc/hook-listener';
import type { LiveBus } from '../bus/live-bus';
import type { Attribution, HookRecord, Placed, TracedHook } from './attribution';
import { DuplicateHooks } from './duplicate-hooks';

const awaitsReport = ({ state: { turn, report } }: TerminalPane) => !!turn && !!report && report.state !== 'working';

function callOrNull(post: HookPost): HookCall | null {
  try {
    return callIn(post);
  } catch {
    return null;
  }
}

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

  /** Takes a hook from a keeper's journal. One whose body is not a JSON object is ignored. */
  async routeRecorded({ post, ...record }: HookRecord & { post: HookPost }): Promise<void> {
    const call = callOrNull(post);
    if (call) await this.route(call, record);
  }

  async route(call: HookCall, record?: HookRecord): Promise<void> {
    const at = record?.recorded.at ?? Date.now();
    const { terminalId, agent, pid, ...hook } = call;
    if (!this.manifests.find(agent)) return void this.lastEvents.set(agent, { event: '', at });
    const traced = await this.attribution.trace(call, record);
    if (!traced) return;
    const { manifest, origin, direct } = traced;
    this.lastEvents.set(manifest.agent, { event: eventOf(manifest, hook), at });
    const sender = [terminalId, agent, origin?.runner?.pid, sessionOf(manifest, hook)].join();
    // Drop a duplicate hook, unless the pane's agent has exited since: then it comes from a new agent.
    if (this.duplicates.isDuplicate(sender, hook, at) && direct?.state.agent !== null) return;
    await this.attribution.place(traced, (placed) => this.deliver(placed, traced));
  }

  private async deliver(placed: Placed, { origin, isShared, lineage, recorded }: TracedHook): Promise<void> {
    const { pane, manifest, hook } = placed;
    // The agent's "working" status report may still be queued behind terminal output. Wait for it, because a report
    // that arrived after this hook would undo the hook.
    if (pane && awaitsReport(pane)) await pane.terminal.awaitReportsBefore(recorded);
    this.beforeHook.emit(placed);
    const host = isShared ? origin?.runner?.pid : undefined;
    const isFromOwnTerminal = !isShared && lineage.some(({ rootOf }) => rootOf === pane?.terminalId);
    if (pane) pane.hook(manifest.agent, hook, { host, lineage, isFromOwnTerminal, recorded });
    else await this.bus.hook(manifest, hook, recorded?.at);
    this.afterHook.emit(placed);
  }
}
