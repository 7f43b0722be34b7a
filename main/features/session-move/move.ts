// What the two directions of a move share.
import type { Manifests } from '../../agents/manifests';
import type { AnyPane } from '../../panes/kinds';
import type { Launcher } from '../../panes/launcher';
import type { PaneContent } from '../../panes/record';

export interface MoveParts {
  manifests: Manifests;
  launcher: Launcher;
  refuseIfOpenElsewhere(paneId: string, session: string): void;
  /** Opens a pane beside the session's, and starts nothing in it. */
  openBeside(content: PaneContent): AnyPane;
  close(pane: AnyPane): Promise<void>;
}

/** A move that has been checked, and has changed nothing yet. */
export interface PlannedMove {
  /** What the move would end or leave behind, each as a phrase. */
  losses: string[];
  /** Gives the pane that has the session now. */
  run(): Promise<AnyPane>;
}

export const lossesOf = (ended: string[], left: string[]): string[] => [
  ...ended.map((what) => `Ends: ${what}`),
  ...left.map((what) => `Leaves out: ${what}`),
];
