// The panes that need the user: how many there are, and which is next. Panes of parked (settled or snoozed) workspaces
// are left out.
import { isDeepStrictEqual } from 'node:util';
import { ASKING, askingStatus, type Tally } from '../../../protocol/inbox';
import { byPriority, type PaneStatus, STATUSES } from '../../../protocol/status';
import type { PaneView } from '../../../protocol/view';
import type { Pane } from '../../panes/pane';
import type { Panes } from '../../panes/panes';
import type { Questions } from '../../panes/questions/questions';
import { hasUnseenResult } from '../../status/describe';
import { Emitter } from '../../system/emitter';
import type { Workspace } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';

type Counted = Pick<PaneStatus, 'status' | 'unseen'>;

/** A held pane repeats the status of its set-up, whose own pane is the one to count and to go to. */
const countedOf = ({ state, isHeld }: Pane): Counted => ({
  status: isHeld ? 'working' : state.shown.status,
  unseen: hasUnseenResult(state),
});

const askingOf = (pane: Pane) => askingStatus(countedOf(pane));

const waitingSince = ({ state }: Pane): number =>
  state.shown.status === 'monitoring' && state.result ? state.result.at : state.shown.since;

const byUrgency = (a: Pane, b: Pane): number =>
  byPriority(askingOf(a) ?? 'idle', askingOf(b) ?? 'idle') || waitingSince(a) - waitingSince(b);

/** A visit to a pane, for the status that began at `since`. */
interface Visit {
  paneId: string;
  since: number;
}

const isVisitTo = ({ paneId, since }: Visit, { id, state }: Pane): boolean =>
  paneId === id && since === state.shown.since;

export class NeedsYouQueue {
  readonly changed = new Emitter<Tally>();
  tally: Tally = { count: 0, asking: [], highest: 'idle' };
  /** By pane id, for the panes of workspaces that are neither parked nor muted. */
  private counted = new Map<string, Counted>();
  /** The panes that `next` has visited since the user last went to a pane by other means. */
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

  /**
   * The most urgent pane that is not in view and not yet visited in this round. So repeated calls cycle through all of
   * them, even past an unanswered question.
   */
  next(activePaneId: string | undefined): Pane | undefined {
    const queue = this.panesOf(({ parked }) => !parked)
      .filter(askingOf)
      .sort(byUrgency);
    const isDue = (pane: Pane) => !pane.state.watched && !this.round.some((visit) => isVisitTo(visit, pane));
    const hasLeftRound = this.round.at(-1)?.paneId !== activePaneId;
    if (hasLeftRound || !queue.some(isDue)) this.round = [];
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
    this.counted = new Map(panes.map((pane) => [pane.id, countedOf(pane)]));
    this.count();
  }

  private follow({ id }: PaneView): void {
    const before = this.counted.get(id);
    const now = before && countedOf(this.panes.get(id));
    if (!now || isDeepStrictEqual(before, now)) return;
    this.counted.set(id, now);
    this.count();
  }

  private count(): void {
    const outside = this.questions.all().filter(({ pane_id }) => pane_id === null);
    const all = [...this.counted.values(), ...outside.map((): Counted => ({ status: 'permission', unseen: false }))];
    const reasons = all.flatMap((one) => askingStatus(one) ?? []);
    const asking = ASKING.map((status) => ({ status, count: reasons.filter((reason) => reason === status).length }));
    const tally = {
      count: reasons.length,
      asking: asking.filter(({ count }) => count > 0),
      highest: STATUSES.find((status) => all.some((one) => one.status === status)) ?? 'idle',
    };
    if (isDeepStrictEqual(tally, this.tally)) return;
    this.tally = tally;
    this.changed.emit(tally);
  }
}
