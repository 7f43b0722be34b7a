import type { WorkspaceView } from '../../../protocol/view';
import { shownPath } from './names';

export interface Project {
  path: string;
  name: string;
  /** Its name, with its folder if another project has the same name. */
  label: string;
}

/** The projects of these workspaces or agents, by name. */
export function projectsOf(items: Pick<WorkspaceView, 'project' | 'project_path'>[], home: string): Project[] {
  const names = [...new Map(items.map(({ project, project_path }) => [project_path, project]))];
  return names
    .map(([path, name]) => {
      const isShared = names.some(([otherPath, otherName]) => otherName === name && otherPath !== path);
      return { path, name, label: isShared ? `${name} (${shownPath(path, home)})` : name };
    })
    .sort((a, b) => a.label.localeCompare(b.label));
}
