// Takes each hook to the pane that it belongs to. The variables that it inherited do not always tell.

import type { Manifests } from '../agents/manifests';
import { eventOf, sessionOf } from '../agents/translator';
import type { LiveBus } from '../bus/live-bus';
import type { HookCall } from '../hooks';
import { ancestorsOf } from '../system/processes';
import { clientOfHook } from './daemons';
import { Echoes } from './echoes';
import { lineageOf } from './lineage';
import type { Panes } from './panes';
import { TerminalPane } from './terminal-pane';

const awaitsReport = ({ state: { turn, report } }: TerminalPane) =>
  !!turn && !!report && report.state !== 'working' && report.state !== 'blocked';

export class HookRouter {
  /** By agent, since the app started. */
  readonly lastEvents = new Map<string, { event: string; at: number }>();
  private readonly echoes = new Echoes();

  constructor(
    private readonly panes: Panes,
    private readonly manifests: Manifests,
    private readonly bus: LiveBus,
  ) {}

  async route({ terminalId, agent, pid, ...hook }: HookCall): Promise<void> {
    const manifest = this.manifests.find(agent);
    if (!manifest) return void this.lastEvents.set(agent, { event: '', at: Date.now() });
    const named = this.panes.byTerminal(terminalId ?? undefined);
    // A chat hears all of this, and more, from its agent's own protocol.
    if (named && !(named instanceof TerminalPane)) return;
    const ancestors = pid ? await ancestorsOf(pid) : [];
    const { runner, isForeign, isShared, caller } = lineageOf(
      ancestors,
      manifest,
      named?.terminal?.pid,
      this.manifests,
    );
    if (isForeign) return;
    this.lastEvents.set(manifest.agent, { event: eventOf(manifest, hook), at: Date.now() });
    const isRepeated = this.echoes.isEcho([terminalId, agent, runner, sessionOf(manifest, hook)].join(), hook);
    // Where the agent that sent the first has gone since, the second is its successor's.
    if (isRepeated && (isShared || named?.state.agent !== null)) return;

    const pane = isShared ? await clientOfHook(this.panes.terminals(), manifest, hook) : named;
    // Its report of this turn may be stuck behind output, and would begin the turn again after this hook had ended it.
    if (pane && awaitsReport(pane)) await Promise.allSettled([pane.parts.terminals.sync(pane.terminalId)]);
    if (pane) pane.hook(agent, { ...hook, caller }, isShared ? runner : undefined);
    else if (!terminalId) await this.bus.hook(manifest, { ...hook, caller });
  }
}
