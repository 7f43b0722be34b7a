import { browserCommands } from '../../features/browser/commands';
import { browserLiveCommands } from '../../features/browser-live/commands';
import { changesCommands } from '../../features/changes/commands';
import { chatCommands } from '../../features/chat/commands';
import { checkCommands } from '../../features/checks/actions';
import { closedCommands } from '../../features/closed/commands';
import { editingCommands } from '../../features/commands/editing';
import { compareCommands } from '../../features/compare/commands';
import { conflictCommands } from '../../features/conflicts/commands';
import { editorCommands } from '../../features/editor/commands';
import { historyCommands } from '../../features/history/commands';
import { inboxCommands } from '../../features/inbox/commands';
import { integrationCommands } from '../../features/integrations/commands';
import { landingCommands } from '../../features/landing/commands';
import { overviewCommands } from '../../features/overview/commands';
import { paletteCommands } from '../../features/palette/commands';
import { paneCommands } from '../../features/panes/commands';
import { portCommands } from '../../features/ports/commands';
import { pullRequestCommands } from '../../features/pull-requests/actions';
import { questionCommands } from '../../features/questions/commands';
import { remoteCommands } from '../../features/remote/commands';
import { scriptCommands } from '../../features/scripts/commands';
import { sessionMoveCommands } from '../../features/session-move/commands';
import { settingsCommands } from '../../features/settings/commands';
import { sidebarCommands } from '../../features/sidebar/commands';
import { undoCommands } from '../../features/undo/commands';
import { workspaceCommands } from '../../features/workspaces/commands';
import { worktreeCommands } from '../../features/worktrees/commands';

export const ALL_COMMANDS = {
  ...browserCommands,
  ...browserLiveCommands,
  ...changesCommands,
  ...landingCommands,
  ...chatCommands,
  ...closedCommands,
  ...compareCommands,
  ...worktreeCommands,
  ...editingCommands,
  ...editorCommands,
  ...historyCommands,
  ...inboxCommands,
  ...integrationCommands,
  ...overviewCommands,
  ...paletteCommands,
  ...paneCommands,
  ...portCommands,
  ...checkCommands,
  ...conflictCommands,
  ...pullRequestCommands,
  ...questionCommands,
  ...remoteCommands,
  ...scriptCommands,
  ...sessionMoveCommands,
  ...settingsCommands,
  ...sidebarCommands,
  ...undoCommands,
  ...workspaceCommands,
};
