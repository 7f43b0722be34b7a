import { snoozesFrom } from '../../protocol/inbox';
import { shownTime } from '../core/names';
import { park } from '../sidebar/actions';
import { Picker, Row } from './Picker';

export function SnoozePicker({ workspaceId }: { workspaceId: string }) {
  const choices = snoozesFrom(new Date())
    .filter(({ until }) => until > Date.now())
    .map(({ id, label, until }) => ({
      id,
      text: label,
      row: <Row label={label} aside={shownTime(until)} />,
      run: () => park(workspaceId, until),
    }));
  return <Picker title="Snooze" groups={[{ heading: 'It wakes earlier if an agent works or needs you', choices }]} />;
}
