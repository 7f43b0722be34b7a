import { MessageSquare, Unplug } from 'lucide-react';
import type { Direction } from '../../../protocol/layout';
import { reportFailure } from '../../ui/state';
import { type Choice, Picker, Row } from '../commands/Picker';
import { useMachine } from '../machine/context';
import { activePaneId } from '../machine/selectors';
import { useLookup } from '../machine/useLookup';
import { newTab, splitPane } from '../navigation/navigation';

/** Asks which agent a new chat is with. The chat opens in a new tab, or beside the active pane. */
export function ChatPicker({ workspaceId, split }: { workspaceId: string; split?: Direction }) {
  const machine = useMachine();
  const agents = useLookup('agent.kinds', {})?.filter(({ chat }) => chat);

  function start(kind: string) {
    const target = activePaneId(machine.view);
    return split && target ? splitPane(machine, target, split, kind) : newTab(machine, workspaceId, kind);
  }

  const choices = (agents ?? [])
    .toSorted((a, b) => Number(b.installed) - Number(a.installed))
    .map(
      ({ kind, label, installed }): Choice => ({
        id: kind,
        text: label,
        row: (
          <Row
            icon={installed ? <MessageSquare /> : <Unplug />}
            label={label}
            note={installed ? '' : 'Not installed'}
          />
        ),
        run: () =>
          installed ? start(kind) : reportFailure(`${label} was not found on your PATH. Install it, and try again.`),
      }),
    );
  return (
    <Picker
      title="New chat with"
      groups={[{ heading: 'Agents', choices }]}
      waiting={agents ? undefined : 'Looking for agents…'}
    />
  );
}
