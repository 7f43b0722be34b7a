// Parks a workspace: settling or snoozing folds its card into a row of the sidebar, until something wakes it. Its
// processes keep running.
import { CodemuxError } from '../../../protocol/errors';
import { WAKING } from '../../../protocol/inbox';
import type { ParkingListing } from '../../../protocol/listings';
import type { Pane } from '../../panes/pane';
import type { Panes } from '../../panes/panes';
import { isTurnCausedByStop } from '../../status/after-stop';
import { type Workspace, workspaceIn } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';

/** Timers pause while the machine sleeps, so a snooze checks the clock at least this often. */
const CLOCK_CHECK_MS = 30_000;

/**
 * Muting silences every alert. Parking silences the alerts that began before it, unless the clock has been set back
 * since, which makes the times incomparable.
 */
export const silences = ({ muted, parked }: Workspace, alertSince: number): boolean =>
  muted || (!!parked && parked.since >= alertSince && parked.since <= Date.now());

const isBusy = ({ state }: Pane): boolean => WAKING.includes(state.shown.status) && !isTurnCausedByStop(state);

/** A turn that came and went while the app was away would have woken the workspace. */
function hadTurnWhileAway(pane: Pane | undefined): boolean {
  const result = pane?.state.result;
  return !!result && !result.quiet && pane.aroseWhileAway(result.at);
}

export class Parking {
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly layout: LayoutStore,
    private readonly panes: Panes,
  ) {
    const isParked = (id: string) => layout.current.workspaces.some((one) => one.parked && one.id === id);
    // Listen to `updated` rather than `changed`: a turn that Stop caused can become the user's own turn without any
    // visible change to the pane.
    panes.updated.on((pane) => isBusy(pane) && isParked(pane.workspaceId) && this.wakeDue());
    const missed = layout.current.workspaces.filter(
      (workspace) => workspace.parked && workspace.panes.some(({ id }) => hadTurnWhileAway(panes.find(id))),
    );
    if (missed.length > 0) this.wake(...missed.map(({ id }) => id));
    this.wakeDue();
  }

  /** Snoozes the workspace until that time, or settles it if `until` is null. */
  park(workspace_id: string, until: number | null): ParkingListing {
    const parked = { since: Date.now(), until };
    const busy = this.busyPaneOf(workspaceIn(this.layout.current, workspace_id));
    if (busy) {
      const [doing, remedy] =
        busy.state.shown.status === 'working' ? ['is working', 'let it finish'] : ['needs you', 'answer it'];
      const parking = until === null ? 'settled' : 'snoozed';
      throw new CodemuxError('refused', `${busy.id} ${doing}, so its workspace cannot be ${parking}; ${remedy} first`);
    }
    if (until !== null && until <= parked.since)
      throw new CodemuxError('refused', 'that time has already passed; choose a later one');
    this.layout.change((draft) => {
      workspaceIn(draft, workspace_id).parked = parked;
    });
    this.wakeDue();
    return { workspace_id, parked };
  }

  wake(...ids: string[]): void {
    this.layout.changeEvenIfUnsaved((draft) => {
      for (const id of ids) workspaceIn(draft, id).parked = null;
    });
  }

  close(): void {
    clearTimeout(this.timer);
  }

  private busyPaneOf({ panes }: Workspace): Pane | undefined {
    return panes.flatMap(({ id }) => this.panes.find(id) ?? []).find(isBusy);
  }

  private wakeDue(): void {
    const now = Date.now();
    const endOf = ({ parked }: Workspace) => parked?.until ?? Infinity;
    const due = this.layout.current.workspaces.filter(
      (workspace) => workspace.parked && (endOf(workspace) <= now || this.busyPaneOf(workspace)),
    );
    if (due.length > 0) this.wake(...due.map(({ id }) => id));

    clearTimeout(this.timer);
    const next = Math.min(...this.layout.current.workspaces.map(endOf));
    if (next < Infinity) this.timer = setTimeout(() => this.wakeDue(), Math.min(next - now, CLOCK_CHECK_MS)).unref();
  }
}
