// Opens a page in the user's own browser. A server on loopback runs on the same machine as Codemux's core, and this
// window may be on another machine.
import type { PortAddress } from '../../../protocol/ports';
import { shellQuote } from '../../../protocol/text';
import { reportFailure } from '../../ui/state';
import { showToast } from '../../ui/toasts';
import type { Machine } from '../machine/machine';
import { hostOf } from './state';

const LOOPBACK_NAME = /^(?:127\.[\d.]+|0\.0\.0\.0|\[::1?\]|(?:.+\.)?localhost)$/;

function openLink(url: URL): void {
  if (hostOf(url.href)) window.open(url, '_blank', 'noopener,noreferrer');
}

function offerForwarding(host: string, port: number, server: URL): void {
  const command = `ssh -N -L ${shellQuote(`${port}:${server.hostname}:${port}`)} ${shellQuote(host)}`;
  // A page that is served without TLS has no clipboard.
  if (!navigator.clipboard) reportFailure(`Port ${port} is on ${host}. To open it here, first run: ${command}`);
  else
    showToast(`Forward port ${port} to open it here`, {
      label: 'Copy ssh command',
      run: () => void navigator.clipboard.writeText(command),
    });
}

/** With `redirect`, `addressOf` gives a URL that only a browser on the core's machine can follow. */
export async function openServerOutside(
  machine: Machine,
  port: number,
  addressOf: (redirect: boolean) => Promise<PortAddress | undefined>,
): Promise<void> {
  const linkedHost = machine.connection.link.getState()?.host;
  const isOverNetwork = !machine.localBridge && !linkedHost && !LOOPBACK_NAME.test(location.hostname);
  // A page loaded from localhost may still be on another machine, through an ssh tunnel. There the redirect fails, so
  // the browser does not open an unrelated local server that has the same port.
  const address = await addressOf(!machine.localBridge && !linkedHost && !isOverNetwork);
  if (!address) return;
  const url = new URL(address.url);
  if (linkedHost) return offerForwarding(linkedHost, port, url);
  if (isOverNetwork && !address.on_network) return offerForwarding(location.hostname, port, url);
  if (isOverNetwork) url.hostname = location.hostname;
  openLink(url);
}

export async function openPageOutside(machine: Machine, workspace_id: string, address: string): Promise<void> {
  const url = new URL(address);
  if (!LOOPBACK_NAME.test(url.hostname)) return openLink(url);
  const port = Number(url.port || (url.protocol === 'https:' ? 443 : 80));
  await openServerOutside(machine, port, async (redirect) => {
    const found = redirect ? await machine.act('browser_view.redirect', { workspace_id }) : { url: url.href };
    return found && { url: found.url, on_network: false };
  });
}
