// The commands that a CDP client may not send, because they reach past the workspace's pages.
import { BLANK_PAGE, isWebAddress } from './address';
import type { CdpMessage } from './cdp';

const OPENS_AN_ADDRESS = /^(?:Page\.navigate|Target\.createTarget|Network\.loadNetworkResource)$/;
const SETS_DOWNLOADS = /^(?:Browser|Page)\.setDownloadBehavior$/;
/** These install things, open ports, or give a way to the browser that does not pass through here. */
const NEVER =
  /^(?:Extensions\.|PWA\.|Tethering\.|Target\.(?:sendMessageToTarget|exposeDevToolsProtocol|openDevTools|setRemoteLocations)$|Browser\.executeBrowserCommand$)/;

const mayOpen = (url: string) => url === '' || url === BLANK_PAGE || url.startsWith('data:') || isWebAddress(url);

/** Why the command is refused, or null. */
export function refusalOf({ method = '', params }: CdpMessage): string | null {
  const { url, behavior } = (params ?? {}) as { url?: unknown; behavior?: unknown };
  if (NEVER.test(method)) return `Codemux's browser does not take ${method}`;
  if (OPENS_AN_ADDRESS.test(method) && typeof url === 'string' && !mayOpen(url))
    return "Codemux's browser opens only http and https addresses";
  // With both a folder and a name of its choice, a client could replace any of the user's files.
  if (SETS_DOWNLOADS.test(method) && behavior !== 'allowAndName' && behavior !== 'deny')
    return "Codemux's browser saves downloads in a tool's folder only under generated names (allowAndName)";
  return null;
}
