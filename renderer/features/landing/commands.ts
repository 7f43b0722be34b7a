import type { Commands } from '../commands/registry';
import { onWorkspace } from '../commands/targets';
import { showChanges } from '../navigation/navigation';
import { buttonsOf } from './landing';

export const landingCommands = {
  // Away from the Changes page it only opens that page, since no step is taken on files that are not on show.
  'landing.next': onWorkspace((machine, { id }) => {
    const press = buttonsOf(machine).get(id);
    if (press) press();
    else showChanges(machine, id);
  }),
} satisfies Commands;
