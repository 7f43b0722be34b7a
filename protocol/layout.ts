export type Direction = 'right' | 'down';

/** A tab's panes. `ratio` is the share of `first`. */
export type SplitNode =
  | { type: 'pane'; pane_id: string }
  | { type: 'split'; id: string; direction: Direction; ratio: number; first: SplitNode; second: SplitNode };

export interface Tab {
  id: string;
  name: string | null;
  root: SplitNode;
  active_pane_id: string;
  /** The active pane fills the tab. */
  zoomed: boolean;
}

export const paneIdsOf = (node: SplitNode): string[] =>
  node.type === 'pane' ? [node.pane_id] : [...paneIdsOf(node.first), ...paneIdsOf(node.second)];
