// The constants and types that a paired device shares with the remote server. Browser pages import this file, so it
// must not import zod.
import type { Access } from './remote';

/** The WebSocket's subprotocol. `device-cipher.ts` describes its handshake. */
export const DEVICE_PROTOCOL = 'codemux.v2';

/** What a device signs with its key, by HMAC-SHA-256. The key itself is never sent. */
export const SIGNED = {
  /** Its signature identifies the key, and is not secret. */
  keyId: 'codemux key id',
  /** Its signature is the encryption key of one connection, and is never sent. */
  session: (deviceNonce: string, serverNonce: string) => `codemux session ${deviceNonce} ${serverNonce}`,
  /** When a device pairs again, this signature proves which earlier entry is its own. It is valid for this code only. */
  replacement: (code: string) => `codemux replace ${code}`,
};

/** The close code for a key that is revoked or unknown. A page cannot read why a handshake was refused. */
export const NOT_PAIRED = 4401;

export const MAX_TAIL_LINES = 200;

export const ACCESS_LABELS: Record<Access, string> = { answer: 'Answers only', full: 'Full control' };

/** The reply to `POST /pair`, whose body is `{code, name, replaces?}`. */
export interface Paired {
  /** In hex. */
  key: string;
  access: Access;
}
