// Where the user is looking, and which results they have seen.
// A pane is watched while it is the active pane of any window that has focus. A turn that ends there is seen at once.
// A result that a pane already has is seen only when the user goes to it, not when the pane merely comes on screen.
import { paneIdsOf, type Tab } from '../../../protocol/layout';
import type { Pane } from '../../panes/pane';
import type { Panes } from '../../panes/panes';
import { Emitter } from '../../system/emitter';
import type { Connection } from '../../system/rpc/connection';
import { activatePane, activePaneId } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { WindowSessions } from '../../workspaces/window-sessions';

/**
 * If a window gains focus this soon after a command raised it, the focus is attributed to the command and not to the
 * user.
 */
const RAISE_TAKES_MS = 2000;

export interface WindowFocus {
  focused: boolean;
  /** True while a page or a dialog covers the panes. */
  covered?: boolean;
}

interface WindowState extends WindowFocus {
  /** The active pane when the panes were covered, and the time of the result that it had then. */
  beforeCover?: { pane: Pane | undefined; resultAt: number | undefined };
}

const showsPanes = (window: WindowFocus | undefined): boolean => !!window?.focused && !window.covered;

export class Attention {
  /** Emits the window that should show its active pane. Undefined stands for the front window. */
  readonly revealed = new Emitter<Connection | undefined>();
  private readonly windows = new Map<Connection, WindowState>();
  private watched = new Set<Pane>();
  private raisedAt = -Infinity;

  constructor(
    layout: LayoutStore,
    private readonly sessions: WindowSessions,
    private readonly panes: Panes,
  ) {
    layout.changed.on(() => this.updateWatched());
  }

  setFocus(window: Connection, focus: WindowFocus): void {
    this.sessions.setFocus(window, focus.focused);
    const before = this.windows.get(window);
    const pane = this.activePane(window);
    const beforeCover = before?.beforeCover ?? { pane, resultAt: pane?.state.result?.at };
    this.windows.set(window, focus.covered ? { ...focus, beforeCover } : focus);
    this.updateWatched();
    if (!pane || !showsPanes(focus) || showsPanes(before)) return;
    // Closing a page marks a result as seen only in the pane that the user left, and only if it arrived while the page
    // was open.
    const hasReturned = before?.covered
      ? beforeCover.pane === pane && beforeCover.resultAt !== pane.state.result?.at
      : performance.now() - this.raisedAt > RAISE_TAKES_MS;
    if (hasReturned) pane.tell('you came back to it', { type: 'returned' });
  }

  windowClosed(window: Connection): void {
    this.windows.delete(window);
    this.updateWatched();
  }

  /**
   * Records that a command is about to bring the window forward. A script may have run it, so the focus does not show
   * that the user is looking.
   */
  expectRaise(): void {
    this.raisedAt = performance.now();
  }

  /** Makes the pane the active one, with no page over it. This alone does not mark its result as seen. */
  reveal(paneId: string, window?: Connection): void {
    this.sessions.layoutOf(window).changeEvenIfUnsaved((draft) => activatePane(draft, paneId));
    this.revealed.emit(this.sessions.isBehind(window) ? window : undefined);
  }

  /** Marks the results of these panes as seen, because the user has gone to them. */
  lookAt(paneIds: string[]): void {
    for (const id of paneIds) this.panes.find(id)?.tell('you looked at it', { type: 'looked' });
  }

  /**
   * Marks the results of a tab's panes as seen, because the user has gone to the tab. Panes hidden behind a zoomed pane
   * stay unseen.
   */
  lookAtTab({ zoomed, active_pane_id, root }: Tab): void {
    this.lookAt(zoomed ? [active_pane_id] : paneIdsOf(root));
  }

  /**
   * Marks a pane as seen when the user submits a prompt or a command in it while it is in front. This is not called for
   * a script's `codemux send`.
   */
  submittedIn(pane: Pane): void {
    if (this.watched.has(pane)) this.lookAt([pane.id]);
  }

  private activePane(window: Connection): Pane | undefined {
    const id = activePaneId(this.sessions.layoutOf(window).current);
    return id ? this.panes.find(id) : undefined;
  }

  private updateWatched(): void {
    const before = this.watched;
    this.watched = new Set(
      [...this.windows].flatMap(([window, focus]) => (showsPanes(focus) && this.activePane(window)) || []),
    );
    for (const pane of before) {
      if (!this.watched.has(pane)) pane.tell('you looked away', { type: 'watched', watched: false });
    }
    for (const pane of this.watched) {
      if (!before.has(pane)) pane.tell('it came on screen', { type: 'watched', watched: true });
    }
  }
}
