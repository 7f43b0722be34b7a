// Opens a workspace's server: in its browser pane, or in the user's own browser.
import type { Machine } from '../machine/machine';
import { openServerOutside } from './open-outside';
import { showBrowser } from './show';

export async function openPort(machine: Machine, workspace_id: string, port: number): Promise<void> {
  const address = await machine.act('port.address', { workspace_id, port });
  if (!address) return;
  await showBrowser(machine, { workspace_id });
  await machine.act('browser_view.open', { workspace_id, url: address.url, keep_tabs: true });
}

export const openPortOutside = (machine: Machine, workspace_id: string, port: number): Promise<void> =>
  openServerOutside(machine, port, (redirect) => machine.act('port.address', { workspace_id, port, redirect }));
