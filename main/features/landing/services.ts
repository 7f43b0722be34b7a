// What landing needs from the rest of the app.
import type { AcceptedPrograms } from '../../git/accepted-programs';
import type { Git } from '../../git/git';
import type { Snapshots } from '../../git/snapshots';
import type { Panes } from '../../panes/panes';
import type { Notices } from '../../system/notices';
import type { ClosedList } from '../../workspaces/closed';
import type { Worktrees } from '../../workspaces/worktrees';
import type { ChecksService } from '../checks';
import type { PullRequests } from '../pull-requests/pull-requests';
import type { TurnsService } from '../turns';
import type { IsUndone } from '../undo';

export interface Services {
  git: Git;
  acceptedPrograms: AcceptedPrograms;
  notices: Notices;
  snapshots: Snapshots;
  panes: Panes;
  worktrees: Worktrees;
  closed: ClosedList;
  turns: TurnsService;
  isUndone: IsUndone;
  checks: ChecksService;
  pullRequests: PullRequests;
}
