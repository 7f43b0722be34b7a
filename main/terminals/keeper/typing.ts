// While the user types, the keeper slows down reading hidden terminals, so that each key's echo is not delayed.

/** After a key, hidden terminals are not read at all for this long. */
const ECHO_MS = 20;
/** The user counts as still typing for this long after a key. */
const BETWEEN_KEYS_MS = 500;
/** The pause after each read. It still lets megabytes a second through, so only very heavy output is slowed. */
const READ_PAUSE_MS = 4;

export class Typing {
  private lastKeyAt = -Infinity;

  sawKey(): void {
    this.lastKeyAt = performance.now();
  }

  /** How long a hidden terminal that has just been read should wait. */
  get hiddenPauseMs(): number {
    const since = performance.now() - this.lastKeyAt;
    return since < BETWEEN_KEYS_MS ? Math.max(ECHO_MS - since, READ_PAUSE_MS) : 0;
  }
}
