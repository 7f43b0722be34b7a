import { showHint } from '../../ui/state';
import { isPointing, setPointing, stopPointing } from '../browser-pointing/state';
import type { Commands } from '../commands/registry';
import { onWorkspace } from '../commands/targets';
import { revealBrowser, togglePeek } from './peeking';

export const browserLiveCommands = {
  'browser.peek': onWorkspace((machine, { id }) => togglePeek(machine, id)),
  'browser.point': onWorkspace(async (machine, { id }) => {
    if (isPointing(machine, id)) return stopPointing(machine, id);
    const status = await machine.act('browser.status', { workspace_id: id });
    if (!status?.url?.startsWith('http')) return showHint('No page is open in this workspace’s browser.');
    await revealBrowser(machine, id);
    setPointing(machine, id, true);
  }),
} satisfies Commands;
