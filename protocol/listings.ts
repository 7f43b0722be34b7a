// The rows of `codemux workspace list` and `codemux pane list`.
import type { Check } from './checks';
import type { Conflict } from './conflicts';
import type { Port } from './ports';
import type { PullRequestStatus } from './pull-requests';
import type { Status } from './status';
import type { PaneView, TerminalPaneView, WorkspaceView } from './view';

export interface WorkspaceListing extends Omit<WorkspaceView, 'id' | 'tabs' | 'active_tab_id'> {
  workspace_id: string;
  status: Status;
  /** One of its panes has a result that the user has not seen. */
  unseen: boolean;
  active: boolean;
  pane_ids: string[];
  /** The ports that its processes listen on. */
  ports: Port[];
  /** Null if GitHub is not asked about its project. */
  pull_request: PullRequestStatus | null;
  /** Null if it was never checked. */
  check: Check | null;
  conflicts: Conflict[];
}

export type ParkingListing = Pick<WorkspaceListing, 'workspace_id' | 'parked'>;

/** A chat has the fields of a terminal too: `busy` is true, and `process`, `ended` and `resume` are null. So has a browser, which is never `busy`. */
export interface PaneListing
  extends Omit<TerminalPaneView, 'kind' | 'id' | 'status' | 'note' | 'can_retry' | 'first_prompt'> {
  kind: PaneView['kind'];
  pane_id: string;
  tab_id: string;
  chat: { agent: string; label: string } | null;
  status: Status;
  agent: string | null;
  /** The shell, or the command that the pane was started with. */
  pid: number | null;
}
