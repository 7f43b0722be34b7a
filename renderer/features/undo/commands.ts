import type { Commands } from '../commands/registry';
import { onWorkspace } from '../commands/targets';
import { redo, undo } from './actions';

export const undoCommands = {
  'turn.undo': onWorkspace((machine, { id }) => undo(machine, id, {})),
  'turn.redo': onWorkspace((machine, { id }) => redo(machine, id)),
} satisfies Commands;
