// What a paired device and the remote server agree on. The pages load this, so it stays free of zod.
import type { Access } from './remote';

/** The WebSocket's subprotocol. The secret is offered as a second one, since a page can set no other header. */
export const DEVICE_PROTOCOL = 'codemux.v1';

/** The close code for a secret that is revoked or unknown. A page cannot read why a handshake was refused. */
export const NOT_PAIRED = 4401;

export const MAX_TAIL_LINES = 200;

export const ACCESS_LABELS: Record<Access, string> = { answer: 'Answers only', full: 'Full control' };

/** The reply to `POST /pair`, whose body is `{code, name}`. */
export interface Credentials {
  secret: string;
  access: Access;
}
