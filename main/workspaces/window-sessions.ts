// Gives each window its own selection in the shared layout: workspace, tabs, panes, zoom and sidebar.
// The front window is the one that the user was in last. The saved layout holds its selection, so a command from the CLI
// acts on that window, and a new window starts where it is. The other windows' selections are kept here, in memory.
import { isDeepStrictEqual } from 'node:util';
import { applySelection, type Selection, selectionOf } from '../../protocol/selection';
import type { Connection } from '../system/rpc/connection';
import { activePaneId, type Layout } from './layout';
import type { LayoutStore } from './layout-store';

/** The layout with one window's selection. A change made through it moves no other window. */
export type WindowLayout = Readonly<Pick<LayoutStore, 'current' | 'change' | 'changeEvenIfUnsaved'>>;

interface Session {
  selection: Selection;
  focused: boolean;
  /** When the window last gained focus or was used, by `performance.now()`. */
  usedAt: number;
}

export class WindowSessions {
  /** A connection that never reports its focus, such as a script's, has no session and shares the front window's. */
  private readonly sessions = new Map<Connection, Session>();
  private frontWindow: Connection | undefined;
  /** The active pane when the last window disconnected, or else at start-up. */
  private lastShownPaneId: string | undefined;
  private isStopped = false;

  constructor(private readonly layout: LayoutStore) {
    this.lastShownPaneId = activePaneId(layout.current);
    layout.changed.on(() => {
      // A layout change can make a choice for a window: the active tab of a new workspace, say, or a replacement for a
      // closed pane. Store those choices as the window's own.
      for (const [window, session] of this.sessions) session.selection = selectionOf(this.seenBy(window));
    });
  }

  get front(): Connection | undefined {
    return this.frontWindow;
  }

  /** True for a window that has a session and is not the front window. */
  isBehind(window: Connection | undefined): boolean {
    return this.sessionBehind(window) !== undefined;
  }

  /** Without a window, the layout of the front window. */
  layoutOf(window: Connection | undefined): WindowLayout {
    const seen = () => this.seenBy(window);
    return {
      get current() {
        return seen();
      },
      change: (edit) => this.changeFor(window, 'change', edit),
      changeEvenIfUnsaved: (edit) => this.changeFor(window, 'changeEvenIfUnsaved', edit),
    };
  }

  /** Gives a window that has reloaded or reconnected its selection back, and its place in the order of use. */
  restore(window: Connection, selection: Selection, msSinceFocus = Infinity): void {
    // A command that selected a pane while no window was connected was meant for the window that comes back.
    const isOverruled = this.sessions.size === 0 && activePaneId(this.layout.current) !== this.lastShownPaneId;
    if (isOverruled || this.sessions.has(window)) return;
    const session = this.open(window, selection);
    session.usedAt = performance.now() - msSinceFocus;
    // The layout may have changed while the window was away.
    session.selection = selectionOf(this.seenBy(window));
    this.chooseFront();
  }

  setFocus(window: Connection, focused: boolean): void {
    const session = this.sessions.get(window) ?? this.open(window, selectionOf(this.layout.current));
    session.focused = focused;
    if (focused) session.usedAt = performance.now();
    this.chooseFront();
  }

  /** Windows on two computers can both have focus. The one that the user then types or clicks in comes to the front. */
  noteUse(window: Connection): void {
    if (this.sessionBehind(window)?.focused) this.setFocus(window, true);
  }

  /** Windows disconnect in any order when the app quits, which must not change the saved selection. */
  stop(): void {
    this.isStopped = true;
  }

  private open(window: Connection, selection: Selection): Session {
    const session = { selection, focused: false, usedAt: -Infinity };
    this.sessions.set(window, session);
    window.onClose(() => {
      this.sessions.delete(window);
      this.lastShownPaneId = activePaneId(this.layout.current);
      if (!this.isStopped) this.chooseFront();
    });
    return session;
  }

  private chooseFront(): void {
    // Two windows that never had focus compare as NaN, which `sort` takes as equal, so the older one wins.
    const [window, session] = [...this.sessions].sort(([, a], [, b]) => b.usedAt - a.usedAt)[0] ?? [];
    if (window === this.frontWindow) return;
    this.frontWindow = window;
    if (!session || isDeepStrictEqual(session.selection, selectionOf(this.layout.current))) return;
    this.layout.changeEvenIfUnsaved((draft) => applySelection(draft, session.selection));
  }

  private sessionBehind(window: Connection | undefined): Session | undefined {
    return window && window !== this.frontWindow ? this.sessions.get(window) : undefined;
  }

  private seenBy(window: Connection | undefined): Layout {
    const session = this.sessionBehind(window);
    if (!session) return this.layout.current;
    const seen = structuredClone(this.layout.current);
    applySelection(seen, session.selection);
    return seen;
  }

  private changeFor<Outcome>(
    window: Connection | undefined,
    method: 'change' | 'changeEvenIfUnsaved',
    edit: (draft: Layout) => Outcome,
  ): Outcome {
    if (window) this.noteUse(window);
    const session = this.sessionBehind(window);
    if (!session) return this.layout[method](edit);
    const before = session.selection;
    try {
      return this.layout[method]((draft) => {
        const ofFront = selectionOf(draft);
        applySelection(draft, before);
        const outcome = edit(draft);
        session.selection = selectionOf(draft);
        applySelection(draft, ofFront);
        return outcome;
      });
    } catch (error) {
      session.selection = before;
      throw error;
    }
  }
}
