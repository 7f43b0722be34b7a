// Remembers the files whose diffs were last shown. The attempts at one task share a list, so that going from one
// attempt to the next stays on the same file.
import { type Machine, perMachine } from '../machine/machine';

const MAX_PATHS = 20;

/** The latest path comes first. */
const pathsByGroup = perMachine(() => new Map<string, string[]>());

const groupOf = ({ view }: Machine, workspaceId: string): string =>
  view.layout.workspaces.find(({ id }) => id === workspaceId)?.task?.id ?? workspaceId;

const recentPaths = (machine: Machine, workspaceId: string): string[] =>
  pathsByGroup(machine).get(groupOf(machine, workspaceId)) ?? [];

export function rememberShown(machine: Machine, workspaceId: string, path: string): void {
  const paths = [...new Set([path, ...recentPaths(machine, workspaceId)])];
  pathsByGroup(machine).set(groupOf(machine, workspaceId), paths.slice(0, MAX_PATHS));
}

export const lastShownAmong = (machine: Machine, workspaceId: string, files: { path: string }[]): string | undefined =>
  recentPaths(machine, workspaceId).find((path) => files.some((file) => file.path === path));
