import type { WorkspaceView } from '../../../protocol/view';
import { reportFailure } from '../../ui/state';
import { openPort, openPortOutside } from '../browser/open-port';
import type { MenuItem } from '../commands/ContextMenu';
import type { Commands } from '../commands/registry';
import { onWorkspace } from '../commands/targets';
import type { Machine } from '../machine/machine';

export const portCommands = {
  'port.open': onWorkspace((machine, { id }) => {
    const [first] = machine.view.ports[id] ?? [];
    if (first) void openPort(machine, id, first.port);
    else reportFailure('Nothing in this workspace listens on a port.');
  }),
} satisfies Commands;

export const portMenuOf = (machine: Machine, { id }: WorkspaceView): MenuItem[] =>
  (machine.view.ports[id] ?? []).flatMap(({ port }, index): MenuItem[] => [
    {
      label: `Open port ${port}`,
      command: index === 0 ? 'port.open' : undefined,
      run: () => openPort(machine, id, port),
    },
    { label: `Open port ${port} in my browser`, run: () => openPortOutside(machine, id, port) },
  ]);
