// The attempts at one task are listed together, and move together.
import type { WorkspaceView } from '../../../protocol/view';

/** The same for all attempts at one task, and different for every other workspace. */
export const groupIdOf = ({ id, task }: WorkspaceView): string => task?.id ?? id;

export type Group = [WorkspaceView, ...WorkspaceView[]];

/** Each group takes the position of its first workspace. A workspace with no other attempt is a group of one. */
export function groupsOf(workspaces: WorkspaceView[]): Group[] {
  const groups = new Map<string, Group>();
  for (const workspace of workspaces) {
    const group = groups.get(groupIdOf(workspace));
    if (group) group.push(workspace);
    else groups.set(groupIdOf(workspace), [workspace]);
  }
  return [...groups.values()];
}

/** The calls of `workspace.move`, in order, that take one group past another. */
export function movesPast(workspaces: WorkspaceView[], groupId: string, targetGroupId: string) {
  const groupIds = workspaces.map(groupIdOf);
  if (!groupIds.includes(targetGroupId)) return [];
  const goesUp = groupIds.indexOf(targetGroupId) < groupIds.indexOf(groupId);
  const index = goesUp ? groupIds.indexOf(targetGroupId) : groupIds.lastIndexOf(targetGroupId);
  const passing = goesUp ? workspaces.slice(index).reverse() : workspaces.slice(0, index);
  return passing.filter((workspace) => groupIdOf(workspace) === groupId).map(({ id }) => ({ workspace_id: id, index }));
}
