// Stores a paired device's key. It is in IndexedDB, which belongs to one origin; a cookie would go to every port.
import { hmac } from '@noble/hashes/hmac';
import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex, hexToBytes } from '@noble/hashes/utils';
import { get, set } from 'idb-keyval';
import type { Paired } from '../../../protocol/device';
import type { Access } from '../../../protocol/remote';

const ITEM = 'codemux.device.v2';
/**
 * The local storage item with the secret that release 0.1.0 sent on each connection. The device's key is the hash of
 * that secret.
 */
const OLD_ITEM = 'codemux.device.v1';

export interface Credentials {
  /** A `CryptoKey`, which no script can read. A page on plain HTTP has no Web Crypto, and keeps the raw bytes. */
  key: CryptoKey | Uint8Array;
  access: Access;
}

export async function saveCredentials({ key: hex, access }: Paired): Promise<Credentials> {
  const bytes = new Uint8Array(hexToBytes(hex));
  const key = isSecureContext
    ? await crypto.subtle.importKey('raw', bytes, { name: 'HMAC', hash: 'SHA-256' }, false, ['sign'])
    : bytes;
  await set(ITEM, { key, access });
  localStorage.removeItem(OLD_ITEM);
  return { key, access };
}

/** Null when the device is not paired, or the browser denies storage. In that case, pairing shows the error. */
export async function loadCredentials(): Promise<Credentials | null> {
  try {
    const old = JSON.parse(localStorage.getItem(OLD_ITEM) ?? 'null');
    if (old) return await saveCredentials({ key: bytesToHex(sha256(old.secret)), access: old.access });
    return (await get(ITEM)) ?? null;
  } catch {
    return null;
  }
}

export async function sign({ key }: Credentials, text: string): Promise<Uint8Array> {
  const bytes = new TextEncoder().encode(text);
  if (key instanceof Uint8Array) return hmac(sha256, key, bytes);
  return new Uint8Array(await crypto.subtle.sign('HMAC', key, bytes));
}

export const signAsHex = async (credentials: Credentials, text: string): Promise<string> =>
  bytesToHex(await sign(credentials, text));
