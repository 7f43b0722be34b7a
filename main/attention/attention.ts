// Where the user is looking: the active pane of the active tab of the active workspace, while a window has focus.
import type { Pane } from '../panes/pane';
import type { Panes } from '../panes/panes';
import { Emitter } from '../system/emitter';
import { activatePane, activePaneId } from '../workspaces/layout';
import type { LayoutStore } from '../workspaces/layout-store';

export class Attention {
  readonly revealed = new Emitter();
  private readonly focusedWindows = new Set<object>();
  private watched: Pane | undefined;

  constructor(
    private readonly layout: LayoutStore,
    private readonly panes: Panes,
  ) {
    layout.changed.on(() => this.update());
  }

  get hasFocus(): boolean {
    return this.focusedWindows.size > 0;
  }

  setFocus(window: object, focused: boolean): void {
    if (focused) this.focusedWindows.add(window);
    else this.focusedWindows.delete(window);
    this.update();
  }

  /** Makes it the active pane, with no page over it. */
  reveal(paneId: string): void {
    this.layout.changeEvenIfUnsaved((draft) => activatePane(draft, paneId));
    this.revealed.emit();
  }

  lookAt(paneIds: string[]): void {
    for (const id of paneIds) this.panes.find(id)?.tell('you looked at it', { type: 'looked' });
  }

  private update(): void {
    const id = this.hasFocus ? activePaneId(this.layout.current) : undefined;
    const pane = id ? this.panes.find(id) : undefined;
    if (pane === this.watched) return;
    this.watched?.tell('you looked away', { type: 'watched', watched: false });
    this.watched = pane;
    pane?.tell('you looked at it', { type: 'watched', watched: true });
  }
}
