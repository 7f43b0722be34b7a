import { Check, Layers } from 'lucide-react';
import { Avatar } from '../../ui/Avatar';
import { useUi } from '../../ui/state';
import { type Choice, Picker, Row } from '../commands/Picker';
import { useMachine, useView } from '../machine/context';
import type { Machine } from '../machine/machine';
import { projectsOf } from '../machine/selectors';

/** Filtering expands the sidebar, because the collapsed one has no room to show the filter. */
function filterBy(machine: Machine, project: string | null): void {
  useUi.setState({ project });
  if (project !== null) machine.act('sidebar.update', { collapsed: false });
}

export function ProjectPicker() {
  const machine = useMachine();
  const workspaces = useView(({ layout }) => layout.workspaces);
  const current = useUi((ui) => ui.project);
  const choices = [null, ...projectsOf(workspaces)].map((project, index): Choice => {
    const label = project ?? 'All projects';
    const { length } = workspaces.filter((workspace) => project === null || workspace.project === project);
    const icon = project === null ? <Layers style={{ margin: 2 }} /> : <Avatar project={project} />;
    return {
      id: String(index),
      text: label,
      row: <Row icon={icon} label={label} note={String(length)} aside={project === current && <Check />} />,
      run: () => filterBy(machine, project),
    };
  });
  return <Picker title="Filter by project" groups={[{ heading: 'Projects', choices }]} />;
}
