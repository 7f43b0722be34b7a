// Brings closed panes, tabs and workspaces back under their old ids.
import type { Reopened } from '../../../protocol/closed';
import { CodemuxError } from '../../../protocol/errors';
import type { Params } from '../../../protocol/methods';
import { activatePane, activeTabOf, removeWorkspace, workspaceIdOf, workspaceIn } from '../layout';
import type { WindowLayout } from '../window-sessions';
import type { ClosingParts } from './closing';
import { type Closed, panesIn } from './records';
import { isOpen, reserveIds, restore } from './restore-layout';

const SEE_LIST = { cli: 'see codemux closed list' };

export class Reopening {
  /**
   * The ids that are being reopened. `latest` skips them, so that pressing the Reopen shortcut twice quickly reopens
   * two different items.
   */
  private readonly inProgress = new Set<string>();

  constructor(private readonly parts: Omit<ClosingParts, 'git'>) {}

  /** Repairs items that a crash left both open and closed. Runs at start-up, before any pane gets a terminal. */
  reconcile(): void {
    const { layout, store } = this.parts;
    for (const closed of store.all().filter((record) => isOpen(layout.current, record))) {
      const isRemoved = closed.kind === 'workspace' && closed.worktree;
      if (isRemoved) layout.changeEvenIfUnsaved((draft) => removeWorkspace(draft, closed.id));
      else store.remove(closed.id);
    }
    const ids = [...store.ids(), ...store.all().flatMap((closed) => panesIn(closed).map(({ id }) => id))];
    if (ids.length > 0) layout.changeEvenIfUnsaved((draft) => reserveIds(draft, ids));
  }

  async reopen(
    { id: wanted, kind, activate }: Params<'closed.reopen'>,
    layout: WindowLayout = this.parts.layout,
  ): Promise<Reopened> {
    const { store } = this.parts;
    const id = wanted ?? this.latest(kind).id;
    if (kind && id.includes(':') === (kind === 'workspace')) {
      const other = kind === 'pane' ? 'workspace' : 'pane';
      throw new CodemuxError('not_found', `${id} is not the id of a ${kind}; try codemux ${other} reopen`);
    }
    this.inProgress.add(id);
    const notes = await store.withLock(id, () => this.reopenAll(id, layout)).finally(() => this.inProgress.delete(id));

    const workspace = workspaceIn(layout.current, workspaceIdOf(id));
    const tab = workspace.tabs.find((other) => other.id === id) ?? activeTabOf(workspace);
    const pane_id = workspace.panes.find((pane) => pane.id === id)?.id ?? tab?.active_pane_id ?? null;
    if (activate) {
      layout.changeEvenIfUnsaved((draft) => {
        draft.active_workspace_id = workspace.id;
        if (pane_id) activatePane(draft, pane_id);
      });
    }
    return { workspace_id: workspace.id, pane_id, notes };
  }

  private latest(kind: 'workspace' | 'pane' | undefined): Closed {
    const isWanted = (closed: Closed) => !kind || (closed.kind === 'workspace') === (kind === 'workspace');
    const latest = this.parts.store.all().find((closed) => isWanted(closed) && !this.inProgress.has(closed.id));
    if (!latest)
      throw new CodemuxError('not_found', kind ? `no ${kind} is closed` : 'nothing is closed', kind && SEE_LIST);
    return latest;
  }

  /** Reopens the record that holds `id`, after the closed workspace and tab that it needs. */
  private async reopenAll(id: string, layout: WindowLayout): Promise<string[]> {
    const { panes, store, worktrees } = this.parts;
    const holds = (closed: Closed) =>
      panesIn(closed).some((pane) => pane.id === id) ||
      (closed.kind === 'workspace' && closed.workspace.tabs.some((tab) => tab.id === id));
    const record = store.find(id) ?? store.all().find(holds);
    if (!record) throw new CodemuxError('not_found', `${id} is not among what is closed`, SEE_LIST);
    const ids = new Set([workspaceIdOf(id), ...(record.kind === 'pane' ? [record.tab.id] : []), record.id]);
    const needed = [...ids].flatMap((each) => store.find(each) ?? []);
    // The old terminals must have ended, and saved their text, before new ones start with the same ids.
    await panes.closed();
    panes.checkRoom(needed.flatMap(panesIn).length);

    const notes = needed[0]?.kind === 'workspace' ? await worktrees.restore(needed[0].id) : [];
    // Read again, since a worktree may have come back in another folder.
    const records = needed.flatMap((closed) => store.find(closed.id) ?? []);
    layout.change((draft) => {
      for (const closed of records) restore(draft, closed);
    });
    for (const closed of records) store.remove(closed.id);
    await Promise.all(records.flatMap(panesIn).map((pane) => panes.find(pane.id)?.reopen()));
    return notes;
  }
}
