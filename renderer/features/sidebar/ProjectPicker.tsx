import { Check, Layers } from 'lucide-react';
import { Avatar } from '../../ui/Avatar';
import { useUi } from '../../ui/state';
import { type Choice, Picker, Row } from '../commands/Picker';
import { useMachine, useView } from '../machine/context';
import type { Machine } from '../machine/machine';
import { projectsOf } from '../machine/projects';

/** Filtering expands the sidebar, because the collapsed one has no room to show the filter. */
function filterBy(machine: Machine, project: string | null): void {
  useUi.setState({ project });
  if (project !== null) machine.act('sidebar.update', { collapsed: false });
}

export function ProjectPicker() {
  const machine = useMachine();
  const workspaces = useView(({ layout }) => layout.workspaces);
  const current = useUi((ui) => ui.project);
  const home = useView(({ host }) => host.user_home);
  const choices = [null, ...projectsOf(workspaces, home)].map((project, index): Choice => {
    const { label, path } = project ?? { label: 'All projects', path: null };
    const { length } = workspaces.filter(({ project_path }) => path === null || project_path === path);
    const icon = project ? <Avatar project={project.name} /> : <Layers style={{ margin: 2 }} />;
    return {
      id: String(index),
      text: label,
      row: <Row icon={icon} label={label} note={String(length)} aside={path === current && <Check />} />,
      run: () => filterBy(machine, path),
    };
  });
  return <Picker title="Filter by project" groups={[{ heading: 'Projects', choices }]} />;
}
