// Detects duplicate hooks. With hooks in both the user's and the project's settings, some agents send every event
// twice.
import { createHash } from 'node:crypto';

const DUPLICATE_WITHIN_MS = 1000;

export class DuplicateHooks {
  /** Each source's latest event, oldest first. */
  private readonly latest = new Map<string, { digest: string; at: number }>();

  /** Whether this event repeats the one that the source has only just sent. */
  isDuplicate(source: string, event: unknown, at = Date.now()): boolean {
    for (const [old, heard] of this.latest) {
      if (Math.abs(at - heard.at) < DUPLICATE_WITHIN_MS) break;
      this.latest.delete(old);
    }
    const digest = createHash('sha1').update(JSON.stringify(event)).digest('base64');
    if (this.latest.get(source)?.digest === digest) return true;
    this.latest.delete(source);
    this.latest.set(source, { digest, at });
    return false;
  }
}
