import type { Credentials } from '../../protocol/device';

const KINDS = ['iPhone', 'iPad', 'Android', 'Mac', 'Windows', 'Linux'];

export const deviceName = (): string => KINDS.find((kind) => navigator.userAgent.includes(kind)) ?? 'Browser';

/** `typed` is a code, or a whole link. */
export async function redeem(typed: string, name: string): Promise<Credentials> {
  const code = typed.replace(/^.*#pair=/s, '');
  const request = { method: 'POST', headers: { 'Content-Type': 'application/json' } };
  const response = await fetch('/pair', { ...request, body: JSON.stringify({ code, name }) }).catch(() => null);
  const reply = await response?.json().catch(() => null);
  if (reply?.secret) return reply;
  throw new Error(
    reply?.error ??
      (response?.status === 403
        ? `Codemux does not know this address. Run: codemux remote on --url ${location.origin}`
        : 'Codemux is out of reach. Check that it runs, and try again.'),
  );
}
