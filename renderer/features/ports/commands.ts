import type { WorkspaceView } from '../../../protocol/view';
import { reportFailure } from '../../ui/state';
import type { MenuItem } from '../commands/ContextMenu';
import type { Commands } from '../commands/registry';
import { onWorkspace } from '../commands/targets';
import type { Machine } from '../machine/machine';
import { openPort } from './open-port';

export const portCommands = {
  'port.open': onWorkspace((machine, { id }) => {
    const [first] = machine.view.ports[id] ?? [];
    if (first) void openPort(machine, id, first.port);
    else reportFailure('Nothing in this workspace listens on a port.');
  }),
} satisfies Commands;

export const portMenuOf = (machine: Machine, { id }: WorkspaceView): MenuItem[] =>
  (machine.view.ports[id] ?? []).map(({ port }, index) => ({
    label: `Open port ${port}`,
    command: index === 0 ? 'port.open' : undefined,
    run: () => openPort(machine, id, port),
  }));
