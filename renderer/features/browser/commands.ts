import type { Commands } from '../commands/registry';
import { onPane, onWorkspace } from '../commands/targets';
import { showBrowser } from './show';

export const browserCommands = {
  'browser.open': onWorkspace((machine, { id }) => showBrowser(machine, { workspace_id: id })),
  'browser.split_right': onPane((machine, { workspace_id }) => showBrowser(machine, { workspace_id, split: 'right' })),
} satisfies Commands;
