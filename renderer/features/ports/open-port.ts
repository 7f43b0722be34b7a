// Opens a workspace's server in the browser. The server runs on the same machine as Codemux's core, and this window may
// be on another machine.
import { shellQuote } from '../../../protocol/text';
import { reportFailure } from '../../ui/state';
import { showToast } from '../../ui/toasts';
import type { Machine } from '../machine/machine';

const LOOPBACK_NAMES = ['127.0.0.1', 'localhost', '[::1]'];

function offerForwarding(host: string, port: number, server: URL): void {
  const command = `ssh -N -L ${port}:${server.hostname}:${port} ${shellQuote(host)}`;
  // A page that is served without TLS has no clipboard.
  if (!navigator.clipboard) reportFailure(`Port ${port} is on ${host}. To open it here, first run: ${command}`);
  else
    showToast(`Forward port ${port} to open it here`, {
      label: 'Copy ssh command',
      run: () => void navigator.clipboard.writeText(command),
    });
}

export async function openPort(machine: Machine, workspace_id: string, port: number): Promise<void> {
  const linkedHost = machine.connection.link.getState()?.host;
  const isOverNetwork = !machine.localBridge && !linkedHost && !LOOPBACK_NAMES.includes(location.hostname);
  // A page loaded from localhost may still be on another machine, through an ssh tunnel. There the redirect fails, so
  // the browser does not open an unrelated local server that has the same port.
  const redirect = !machine.localBridge && !linkedHost && !isOverNetwork;
  const address = await machine.act('port.address', { workspace_id, port, redirect });
  if (!address) return;
  const url = new URL(address.url);
  if (linkedHost) return offerForwarding(linkedHost, port, url);
  if (isOverNetwork && !address.on_network) return offerForwarding(location.hostname, port, url);
  if (isOverNetwork) url.hostname = location.hostname;
  if (url.protocol === 'http:') window.open(url, '_blank', 'noopener,noreferrer');
}
