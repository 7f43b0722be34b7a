// What a paired device and the remote server agree on. The pages load this, so it stays free of zod.
import type { Access } from './remote';

/** The WebSocket's subprotocol. `device-cipher.ts` describes its handshake. */
export const DEVICE_PROTOCOL = 'codemux.v2';

/** What a device signs with its key, by HMAC-SHA-256. The key itself is never sent. */
export const SIGNED = {
  /** Names the key. It is no secret. */
  keyId: 'codemux key id',
  /** Gives the key of one connection, and is never sent. */
  session: (deviceNonce: string, serverNonce: string) => `codemux session ${deviceNonce} ${serverNonce}`,
  /** Shows which entry a device that pairs again replaces. It is good for this code alone. */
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
