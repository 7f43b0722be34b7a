// Secrets, and the check that every request to a loopback server must pass.
import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

const LOOPBACK_NAMES = ['127.0.0.1', 'localhost'];

/** 256 random bits, safe in a URL, a header and a shell word. */
export const newSecret = (): string => randomBytes(32).toString('hex');

// Digests are all of one length, so that not even the secret's length shows in the timing.
const digest = (text: string) => createHash('sha256').update(text).digest();

/** The hash that is stored in place of a secret. */
export const hashOf = (secret: string): string => digest(secret).toString('hex');

/** The Host check stops DNS rebinding, the Origin check stops other web pages, and the secret stops other local users. */
export function isTrusted(request: IncomingMessage, offered: string | undefined, secret: string): boolean {
  const host = request.headers.host?.toLowerCase();
  const { origin } = request.headers;
  return (
    LOOPBACK_NAMES.some((name) => host === `${name}:${request.socket.localPort}`) &&
    (origin === undefined || origin === `http://${host}`) &&
    offered !== undefined &&
    timingSafeEqual(digest(offered), digest(secret))
  );
}
