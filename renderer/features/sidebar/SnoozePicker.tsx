import { snoozesFrom } from '../../../protocol/inbox';
import { Picker, Row } from '../commands/Picker';
import { useMachine, useView } from '../machine/context';
import { shownTime, workspaceTitle } from '../machine/names';
import { panesOf } from '../machine/selectors';
import { park } from './actions';

export function SnoozePicker({ workspaceId }: { workspaceId: string }) {
  const machine = useMachine();
  const name = useView((view) => {
    const workspace = view.layout.workspaces.find(({ id }) => id === workspaceId);
    return workspace ? workspaceTitle(workspace, panesOf(view, workspace.tabs)) : workspaceId;
  });
  const choices = snoozesFrom(new Date())
    .filter(({ until }) => until > Date.now())
    .map(({ id, label, until }) => ({
      id,
      text: label,
      row: <Row label={label} aside={shownTime(until)} />,
      run: () => park(machine, workspaceId, until),
    }));
  return (
    <Picker
      title={`Snooze “${name}”`}
      groups={[{ heading: 'It wakes earlier if an agent works or needs you', choices }]}
    />
  );
}
