import type { Direction } from '../../../protocol/layout';
import { openDialog } from '../../ui/state';
import type { Commands } from '../commands/registry';
import { onPane, onWorkspace } from '../commands/targets';

const splitWithChat = (split: Direction) =>
  onPane((machine, { workspace_id }) => openDialog(machine, { type: 'chat', workspace_id, split }));

export const chatCommands = {
  'chat.new': onWorkspace((machine, { id }) => openDialog(machine, { type: 'chat', workspace_id: id })),
  'chat.compact': onPane((machine, { id }) => machine.act('chat.compact', { pane_id: id })),
  'chat.split_right': splitWithChat('right'),
  'chat.split_down': splitWithChat('down'),
} satisfies Commands;
