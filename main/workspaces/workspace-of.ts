// Decides which workspace a command means, when it may leave that out.
import { CodemuxError } from '../../protocol/errors';
import { realFolder } from '../git/project-folder';
import type { Panes } from '../panes/panes';
import { isInside } from './folders';
import { workspaceIn } from './layout';
import type { LayoutStore } from './layout-store';

type Workspace = ReturnType<typeof workspaceIn>;

/** The workspaces with the innermost folder that holds `folder`. */
function holding(workspaces: Workspace[], folder: string): Workspace[] {
  const real = realFolder(folder);
  const around = workspaces.filter(({ path }) => isInside(real, realFolder(path)));
  const depthOf = ({ path }: Workspace) => realFolder(path).length;
  const deepest = Math.max(...around.map(depthOf));
  return around.filter((workspace) => depthOf(workspace) === deepest);
}

/** The named workspace, else that of the caller's pane, else the one whose folder holds the caller's current folder. */
export function workspaceOf(
  { layout, panes }: { layout: LayoutStore; panes: Panes },
  { workspace_id, caller, cwd }: { workspace_id?: string; caller?: string; cwd?: string },
): Workspace {
  const id = workspace_id ?? panes.byCaller(caller)?.workspaceId;
  if (id) return workspaceIn(layout.current, id);
  const found = cwd ? holding(layout.current.workspaces, cwd) : [];
  const [only] = found;
  if (only && found.length === 1) return only;
  throw new CodemuxError(
    only ? 'ambiguous' : 'not_found',
    only
      ? `several workspaces are on this folder (${found.map((one) => one.id).join(', ')}); name one`
      : 'this is not a pane of Codemux, nor a folder of a workspace; name a workspace, such as w1',
  );
}
