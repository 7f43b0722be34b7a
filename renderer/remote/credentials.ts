// A paired device's secret. Local storage belongs to one origin, port included, where a cookie would go to every port.
import { type Credentials, DEVICE_PROTOCOL } from '../../protocol/device';

const KEY = 'codemux.device.v1';

export function loadCredentials(): Credentials | null {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? 'null');
  } catch {
    return null;
  }
}

export const saveCredentials = (credentials: Credentials): void =>
  localStorage.setItem(KEY, JSON.stringify(credentials));

/** Unless another tab has paired again meanwhile. */
export function forgetCredentials({ secret }: Credentials): void {
  if (loadCredentials()?.secret === secret) localStorage.removeItem(KEY);
}

export const protocolsOf = ({ secret }: Credentials): string[] => [DEVICE_PROTOCOL, secret];
