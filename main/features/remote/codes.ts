// One-time pairing codes. Only the latest one works, and it lives in memory, so a restart voids it.
import { randomInt } from 'node:crypto';
import type { Access, RemoteState } from '../../../protocol/remote';
import { expiryIn } from '../../system/clock';
import { hashOf } from '../../system/rpc/http-guard';

/**
 * Crockford's base 32, which has no letters to mistake for digits. Twelve characters are 60 bits, too many to guess in
 * an hour.
 */
const ALPHABET = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
const DEFAULT_TTL_MS = 10 * 60_000;

export interface Grant {
  access: Access;
  name?: string;
  /** The pane that the code was printed in. */
  shownIn?: string;
}

const group = () => Array.from({ length: 4 }, () => ALPHABET[randomInt(ALPHABET.length)]).join('');

/** Hashes a code, ignoring case, spaces, dashes, and letters typed for the digits that they resemble. */
const keyOf = (code: string) =>
  hashOf(code.toUpperCase().replace(/[\s-]/g, '').replaceAll('O', '0').replace(/[IL]/g, '1'));

export class Codes {
  private latest: (Grant & { key: string; expires_at: number; hasExpired(): boolean }) | null = null;

  constructor(private readonly onChange: () => void) {}

  get unused(): RemoteState['unused_code'] {
    const { valid } = this;
    return valid && { access: valid.access, expires_at: valid.expires_at };
  }

  /** Issues a new code, which voids the previous one. */
  issue(grant: Grant, ttlMs = DEFAULT_TTL_MS): { code: string; expires_at: number } {
    const code = [group(), group(), group()].join('-');
    const expires_at = Date.now() + ttlMs;
    this.latest = { ...grant, key: keyOf(code), expires_at, hasExpired: expiryIn(ttlMs) };
    this.onChange();
    return { code, expires_at };
  }

  /**
   * Uses up a code, and returns the access that it grants. Null for a code that is wrong, used, replaced or expired.
   */
  redeem(code: string): Grant | null {
    const { valid } = this;
    if (valid?.key !== keyOf(code)) return null;
    this.clear();
    return valid;
  }

  /** Whether a pane may show a code that still works. A code for full control is assumed to be in every pane. */
  mayBeIn(paneId: string): boolean {
    const { valid } = this;
    return valid?.access === 'full' || valid?.shownIn === paneId;
  }

  clear(): void {
    if (!this.latest) return;
    this.latest = null;
    this.onChange();
  }

  private get valid() {
    return this.latest && !this.latest.hasExpired() ? this.latest : null;
  }
}
