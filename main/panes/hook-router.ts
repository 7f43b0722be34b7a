// Takes each hook to the pane that it belongs to. The variables that it inherited do not always tell.

import type { Hook } from '../agents/adapter';
import type { Manifest, Manifests } from '../agents/manifests';
import { eventOf, sessionOf } from '../agents/translator';
import type { LiveBus } from '../bus/live-bus';
import type { HookCall } from '../hooks';
import { Emitter } from '../system/emitter';
import { ancestorsOf } from '../system/processes';
import { clientOfHook } from './daemons';
import { Echoes } from './echoes';
import { type Lineage, lineageOf } from './lineage';
import type { Panes } from './panes';
import { TerminalPane } from './terminal-pane';

interface Source extends Lineage {
  manifest: Manifest;
  /** The pane that its variables name. */
  named: TerminalPane | undefined;
}

export interface Placed {
  manifest: Manifest;
  hook: Hook;
  /** Without one, it is the bus's. */
  pane: TerminalPane | undefined;
}

const awaitsReport = ({ state: { turn, report } }: TerminalPane) => !!turn && !!report && report.state !== 'working';

export class HookRouter {
  /** By agent, since the app started. */
  readonly lastEvents = new Map<string, { event: string; at: number }>();
  /** Before and after a hook has changed a status. */
  readonly hearing = new Emitter<Placed>();
  readonly heard = new Emitter<Placed>();
  private readonly echoes = new Echoes();

  constructor(
    private readonly panes: Panes,
    private readonly manifests: Manifests,
    private readonly bus: LiveBus,
  ) {}

  async route(call: HookCall): Promise<void> {
    const { terminalId, agent, pid, ...hook } = call;
    if (!this.manifests.find(agent)) return void this.lastEvents.set(agent, { event: '', at: Date.now() });
    const source = await this.sourceOf(call);
    if (!source) return;
    const { manifest, named, runner, isShared } = source;
    this.lastEvents.set(manifest.agent, { event: eventOf(manifest, hook), at: Date.now() });
    const isRepeated = this.echoes.isEcho([terminalId, agent, runner, sessionOf(manifest, hook)].join(), hook);
    // Where the agent that sent the first has gone since, the second is its successor's.
    if (isRepeated && (isShared || named?.state.agent !== null)) return;

    const placed = await this.placeOf(source, call);
    if (!placed) return;
    const { pane } = placed;
    // Its report of this turn may be stuck behind output, and would undo what this hook tells.
    if (pane && awaitsReport(pane)) await Promise.allSettled([pane.parts.terminals.sync(pane.terminalId)]);
    this.hearing.emit(placed);
    if (pane) pane.hook(agent, placed.hook, isShared ? runner : undefined);
    else await this.bus.hook(manifest, placed.hook);
    this.heard.emit(placed);
  }

  /** Where `route` would take it. Null for a hook that belongs nowhere. */
  async place(call: HookCall): Promise<Placed | null> {
    const source = await this.sourceOf(call);
    return source && this.placeOf(source, call);
  }

  private async sourceOf({ terminalId, agent, pid }: HookCall): Promise<Source | null> {
    const manifest = this.manifests.find(agent);
    const named = this.panes.byTerminal(terminalId ?? undefined);
    // A chat hears all of this, and more, from its agent's own protocol.
    if (!manifest || (named && !(named instanceof TerminalPane))) return null;
    const ancestors = pid ? await ancestorsOf(pid) : [];
    const lineage = lineageOf(ancestors, manifest, named?.terminal?.pid, this.manifests);
    return lineage.isForeign ? null : { ...lineage, manifest, named };
  }

  private async placeOf(source: Source, { terminalId, agent, pid, ...hook }: HookCall): Promise<Placed | null> {
    const { manifest, named, isShared, caller } = source;
    const pane = isShared ? await clientOfHook(this.panes.terminals(), manifest, hook) : named;
    return pane || !terminalId ? { manifest, hook: { ...hook, caller }, pane } : null;
  }
}
