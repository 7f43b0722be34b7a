// Where the user is looking, and which results they have seen.
// The watched pane is the active one, while a window shows it and has focus. A turn that ends there is seen at once.
// A result that a pane already has is seen only when the user goes to it, not when the pane merely comes on screen.
import { paneIdsOf, type Tab } from '../../../protocol/layout';
import type { Pane } from '../../panes/pane';
import type { Panes } from '../../panes/panes';
import { Emitter } from '../../system/emitter';
import { activatePane, activePaneId } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';

/** A window that gains focus this soon after a command has raised it was not chosen by the user. */
const RAISE_TAKES_MS = 2000;

export interface WindowFocus {
  focused: boolean;
  /** A page or a dialog lies over the panes. */
  covered?: boolean;
}

interface WindowState extends WindowFocus {
  /** The active pane when the panes were covered, and when the result that it had then came. */
  beforeCover?: { pane: Pane | undefined; resultAt: number | undefined };
}

const showsPanes = (window: WindowFocus | undefined): boolean => !!window?.focused && !window.covered;

export class Attention {
  readonly revealed = new Emitter();
  private readonly windows = new Map<object, WindowState>();
  private watched: Pane | undefined;
  private raisedAt = -Infinity;

  constructor(
    private readonly layout: LayoutStore,
    private readonly panes: Panes,
  ) {
    layout.changed.on(() => this.updateWatched());
  }

  setFocus(window: object, focus: WindowFocus): void {
    const before = this.windows.get(window);
    const pane = this.activePane();
    const beforeCover = before?.beforeCover ?? { pane, resultAt: pane?.state.result?.at };
    this.windows.set(window, focus.covered ? { ...focus, beforeCover } : focus);
    this.updateWatched();
    if (!pane || !showsPanes(focus) || showsPanes(before)) return;
    // Closing a page leads back only to the pane that the user left, and sees only what has come there since.
    const hasReturned = before?.covered
      ? beforeCover.pane === pane && beforeCover.resultAt !== pane.state.result?.at
      : performance.now() - this.raisedAt > RAISE_TAKES_MS;
    if (hasReturned) pane.tell('you came back to it', { type: 'returned' });
  }

  windowClosed(window: object): void {
    this.windows.delete(window);
    this.updateWatched();
  }

  /** A command, which may be a script's, is about to bring the window forward. */
  expectRaise(): void {
    this.raisedAt = performance.now();
  }

  /** Makes it the active pane, with no page over it. That alone does not count as seeing it. */
  reveal(paneId: string): void {
    this.layout.changeEvenIfUnsaved((draft) => activatePane(draft, paneId));
    this.revealed.emit();
  }

  /** The user has gone to these panes. */
  lookAt(paneIds: string[]): void {
    for (const id of paneIds) this.panes.find(id)?.tell('you looked at it', { type: 'looked' });
  }

  /** The user has gone to a tab. Panes that a zoomed one hides are not seen. */
  lookAtTab({ zoomed, active_pane_id, root }: Tab): void {
    this.lookAt(zoomed ? [active_pane_id] : paneIdsOf(root));
  }

  /** A user who sends a prompt or a command from the pane in front of them has seen it. A script's `send` does not come here. */
  submittedIn(pane: Pane): void {
    if (pane === this.watched) this.lookAt([pane.id]);
  }

  private activePane(): Pane | undefined {
    const id = activePaneId(this.layout.current);
    return id ? this.panes.find(id) : undefined;
  }

  private updateWatched(): void {
    const pane = [...this.windows.values()].some(showsPanes) ? this.activePane() : undefined;
    if (pane === this.watched) return;
    this.watched?.tell('you looked away', { type: 'watched', watched: false });
    this.watched = pane;
    pane?.tell('it came on screen', { type: 'watched', watched: true });
  }
}
