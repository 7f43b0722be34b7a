import { showHint } from '../../ui/state';
import type { Commands } from '../commands/registry';
import { onPane, onWorkspace } from '../commands/targets';
import type { Machine } from '../machine/machine';
import { CONTROLS, type Control, panesOnScreen } from './controls';
import { showBrowser } from './show';

const work = (control: Control) =>
  onPane((machine, { id }) => {
    const panes = panesOnScreen(machine);
    // A workspace has a second browser pane once a closed one is reopened.
    const pane = panes.get(id) ?? [...panes.values()][0];
    if (pane) pane(control);
    else showHint('That needs the browser on screen.');
  });

export const browserCommands = {
  'browser.open': onWorkspace((machine, { id }) => showBrowser(machine, { workspace_id: id })),
  'browser.split_right': onPane((machine, { workspace_id }) => showBrowser(machine, { workspace_id, split: 'right' })),
  'browser.split_down': onPane((machine, { workspace_id }) => showBrowser(machine, { workspace_id, split: 'down' })),
  ...(Object.fromEntries(CONTROLS.map((id) => [id, work(id)])) as Record<Control, (machine: Machine) => void>),
} satisfies Commands;
