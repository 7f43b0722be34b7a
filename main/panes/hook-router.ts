// Takes each hook to the pane that it belongs to. The variables that it inherited do not always tell.
import type { Hook } from '../agents/adapter';
import { plainHappenings } from '../agents/events';
import type { Manifest, Manifests } from '../agents/manifests';
import { eventOf, sessionOf } from '../agents/translator';
import type { LiveBus } from '../bus/live-bus';
import type { HookCall } from '../hooks';
import { ancestorsOf } from '../system/processes';
import { Echoes } from './echoes';
import { lineageOf } from './lineage';
import type { Pane } from './pane';
import type { Panes } from './panes';

/** A daemon's hook follows the Enter that gave the prompt within a second, on a machine that is not busy. */
const PAIRED_WITHIN_MS = 10_000;
const COMPARED_CHARS = 40;

/** Applies each test that leaves any candidate. */
const narrow = (panes: Pane[], tests: ((pane: Pane) => boolean)[]) =>
  tests.reduce((left, test) => (left.some(test) ? left.filter(test) : left), panes);

/** It has just been given a prompt, and no hook has yet told of that. */
function awaitsPrompt({ state: { turn, report, lastKey, shown } }: Pane): boolean {
  const isRecent = (at = 0) => Date.now() - at < PAIRED_WITHIN_MS;
  if (report) return report.state === 'working' && turn?.prompts === 0 && isRecent(shown.since);
  return !turn && lastKey?.key === 'enter' && isRecent(lastKey.at);
}

const awaitsReport = ({ state: { turn, report } }: Pane) =>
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
    const ancestors = pid ? await ancestorsOf(pid) : [];
    const { runner, isForeign, isShared, caller } = lineageOf(
      ancestors,
      manifest,
      named?.terminal?.pid,
      this.manifests,
    );
    if (isForeign) return;
    const event = eventOf(manifest, hook);
    this.lastEvents.set(manifest.agent, { event, at: Date.now() });
    if (this.echoes.isEcho([terminalId, agent, runner, sessionOf(manifest, hook)].join(), hook)) return;

    const pane = isShared ? await this.clientOf(manifest, event, hook) : named;
    // Its report of this turn may be stuck behind output, and would begin the turn again after this hook had ended it.
    if (pane && awaitsReport(pane)) await Promise.allSettled([pane.parts.terminals.sync(pane.terminalId)]);
    if (pane) pane.hook(agent, { ...hook, caller }, isShared ? runner : undefined);
    else if (!terminalId) await this.bus.hook(manifest, { ...hook, caller });
  }

  /** The pane that a daemon works for: the one that has its session, or that has just given it this prompt. */
  private async clientOf(manifest: Manifest, event: string, hook: Hook): Promise<Pane | undefined> {
    const clients = this.panes.all().filter((pane) => pane.state.agent === manifest.agent && pane.usesDaemon);
    const session = sessionOf(manifest, hook);
    const owns = (pane: Pane) => !!session && pane.answersTo({ session });
    const start = plainHappenings(manifest, event, hook).find((happening) => happening.type === 'turnStarted');
    if (!start) return clients.find(owns);

    // Their reports may still be on their way.
    await Promise.allSettled(clients.map(({ parts, terminalId }) => parts.terminals.sync(terminalId)));
    const owner = clients.find(owns);
    if (owner?.state.turn) return owner;
    const opening = start.prompt?.slice(0, COMPARED_CHARS) ?? '';
    const [only, ...others] = narrow(clients.filter(awaitsPrompt), [
      owns,
      (pane) => pane.cwd === hook.payload.cwd,
      (pane) => pane.recentInput.includes(opening),
    ]);
    return only && others.length === 0 ? only : owner;
  }
}
