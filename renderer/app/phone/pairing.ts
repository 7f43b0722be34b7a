import { SIGNED } from '../../../protocol/device';
import { type Credentials, loadCredentials, saveCredentials, signAsHex } from '../../features/device/credentials';

const KINDS = ['iPhone', 'iPad', 'Android', 'Mac', 'Windows', 'Linux'];

export const deviceName = (): string => KINDS.find((kind) => navigator.userAgent.includes(kind)) ?? 'Browser';

/** Pairs this browser, and replaces its earlier pairing. `typed` is a pairing code, or a whole link. */
export async function redeem(typed: string, name: string): Promise<Credentials> {
  const code = typed.replace(/^.*#pair=/s, '');
  const earlier = await loadCredentials();
  const replaces = earlier ? await signAsHex(earlier, SIGNED.replacement(code)) : undefined;
  const request = { method: 'POST', headers: { 'Content-Type': 'application/json' } };
  const response = await fetch('/pair', { ...request, body: JSON.stringify({ code, name, replaces }) }).catch(
    () => null,
  );
  const reply = await response?.json().catch(() => null);
  if (reply?.key) return saveCredentials(reply);
  throw new Error(
    reply?.error ??
      (response?.status === 403
        ? `Codemux does not know this address. Run: codemux remote on --url ${location.origin}`
        : 'Codemux is out of reach. Check that it runs, and try again.'),
  );
}
