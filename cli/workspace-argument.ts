// The optional workspace of a command. The app resolves it: see main/workspaces/workspace-of.ts.
import { caller } from './call';

export const WORKSPACE_ARGUMENT = [
  '[workspace]',
  "its id, such as w1 (default: this pane's, or this folder's)",
] as const;

function currentFolder(): string | undefined {
  try {
    return process.cwd();
  } catch {
    // The folder has been deleted, as a worktree is when its task is closed.
    return undefined;
  }
}

/** The parameters that tell the app which workspace is meant. */
export const namedWorkspace = (workspace_id: string | undefined) => ({ workspace_id, caller, cwd: currentFolder() });
