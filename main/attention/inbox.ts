// The panes that ask for the user: how many there are, and who is next. What is parked has been told to wait.
import { isDeepStrictEqual } from 'node:util';
import { ASKING, type Tally } from '../../protocol/inbox';
import { byPriority, STATUSES, type Status } from '../../protocol/status';
import type { PaneView } from '../../protocol/view';
import type { Pane } from '../panes/pane';
import type { Panes } from '../panes/panes';
import type { Questions } from '../questions/questions';
import { Emitter } from '../system/emitter';
import { activePaneId, type Workspace } from '../workspaces/layout';
import type { LayoutStore } from '../workspaces/layout-store';

const asks = ({ state }: Pane): boolean => ASKING.includes(state.shown.status);

const byUrgency = ({ state: { shown: a } }: Pane, { state: { shown: b } }: Pane): number =>
  byPriority(a.status, b.status) || a.since - b.since;

/** A visit to a pane, for the status that began at `since`. */
interface Visit {
  paneId: string;
  since: number;
}

const isVisitTo = ({ paneId, since }: Visit, { id, state }: Pane): boolean =>
  paneId === id && since === state.shown.since;

export class Inbox {
  readonly changed = new Emitter<Tally>();
  tally: Tally = { count: 0, highest: 'idle' };
  /** By pane id, for those that are neither parked nor muted. */
  private counted = new Map<string, Status>();
  private round: Visit[] = [];

  constructor(
    private readonly layout: LayoutStore,
    private readonly panes: Panes,
    private readonly questions: Questions,
  ) {
    questions.opened.on(() => this.count());
    questions.closed.on(() => this.count());
    layout.changed.on(() => this.recount());
    panes.changed.on((view) => this.follow(view));
    this.recount();
  }

  /** The most urgent that is not in view, and has had no visit in this round: an open question holds nothing up. */
  next(): Pane | undefined {
    const queue = this.panesOf(({ parked }) => !parked)
      .filter(asks)
      .sort(byUrgency);
    const isDue = (pane: Pane) => !pane.state.watched && !this.round.some((visit) => isVisitTo(visit, pane));
    const hasStrayed = this.round.at(-1)?.paneId !== activePaneId(this.layout.current);
    if (hasStrayed || !queue.some(isDue)) this.round = [];
    const pane = queue.find(isDue) ?? queue[0];
    if (pane) this.round.push({ paneId: pane.id, since: pane.state.shown.since });
    return pane;
  }

  private panesOf(isWanted: (workspace: Workspace) => boolean): Pane[] {
    const records = this.layout.current.workspaces.filter(isWanted).flatMap(({ panes }) => panes);
    return records.flatMap(({ id }) => this.panes.find(id) ?? []);
  }

  private recount(): void {
    const panes = this.panesOf(({ parked, muted }) => !parked && !muted);
    this.counted = new Map(panes.map(({ id, state }) => [id, state.shown.status]));
    this.count();
  }

  private follow({ id, status: { status } }: PaneView): void {
    if ((this.counted.get(id) ?? status) === status) return;
    this.counted.set(id, status);
    this.count();
  }

  private count(): void {
    const statuses = [...this.counted.values()];
    const outside = this.questions.all().filter(({ pane_id }) => pane_id === null).length;
    const highest = outside > 0 ? 'permission' : (STATUSES.find((status) => statuses.includes(status)) ?? 'idle');
    const tally = { count: statuses.filter((status) => ASKING.includes(status)).length + outside, highest };
    if (isDeepStrictEqual(tally, this.tally)) return;
    this.tally = tally;
    this.changed.emit(tally);
  }
}
