// One-time pairing codes. They live in memory, so a restart voids them.
import { randomInt } from 'node:crypto';
import type { Access } from '../../protocol/remote';
import { hashOf } from '../server/http-guard';
import { expiryIn } from '../system/clock';

/** Crockford's, which has no letters to mistake for digits. Twelve of them are 60 bits, too many to guess in an hour. */
const ALPHABET = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
const DEFAULT_TTL_MS = 10 * 60_000;

export interface Grant {
  access: Access;
  name?: string;
  /** The pane that it was printed in. */
  shownIn?: string;
}

const group = () => Array.from({ length: 4 }, () => ALPHABET[randomInt(ALPHABET.length)]).join('');

/** Forgives what typing on a phone does to a code. */
const keyOf = (code: string) =>
  hashOf(code.toUpperCase().replace(/[\s-]/g, '').replaceAll('O', '0').replace(/[IL]/g, '1'));

export class Codes {
  private readonly open = new Map<string, Grant & { hasExpired(): boolean }>();

  issue(grant: Grant, ttlMs = DEFAULT_TTL_MS): { code: string; expires_at: number } {
    const code = [group(), group(), group()].join('-');
    const expires_at = Date.now() + ttlMs;
    this.open.set(keyOf(code), { ...grant, hasExpired: expiryIn(ttlMs) });
    return { code, expires_at };
  }

  /** Null for a code that is wrong, used or expired. */
  redeem(code: string): Grant | null {
    const grant = this.open.get(keyOf(code));
    this.open.delete(keyOf(code));
    return grant && !grant.hasExpired() ? grant : null;
  }

  /** Whether a pane may show a code that still works. One for full control is not taken to stay where it was printed. */
  mayBeIn(paneId: string): boolean {
    return [...this.open.values()].some(
      ({ access, shownIn, hasExpired }) => !hasExpired() && (access === 'full' || shownIn === paneId),
    );
  }

  clear(): void {
    this.open.clear();
  }
}
