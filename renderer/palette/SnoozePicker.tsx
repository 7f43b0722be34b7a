import { snoozesFrom } from '../../protocol/inbox';
import { shownTime, workspaceTitle } from '../core/names';
import { panesOf } from '../core/selectors';
import { useView } from '../core/view';
import { park } from '../sidebar/actions';
import { Picker, Row } from './Picker';

export function SnoozePicker({ workspaceId }: { workspaceId: string }) {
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
      run: () => park(workspaceId, until),
    }));
  return (
    <Picker
      title={`Snooze “${name}”`}
      groups={[{ heading: 'It wakes earlier if an agent works or needs you', choices }]}
    />
  );
}
