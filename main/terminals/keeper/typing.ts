// While the user types, hidden terminals leave the keeper and the cores to the echo.

const ECHO_MS = 20;
/** The next key may come within this time, and would find a core taken. */
const BETWEEN_KEYS_MS = 500;
/** After each read. That still lets megabytes a second through, so only a flood is slowed. */
const BREATHER_MS = 4;

export class Typing {
  private lastKeyAt = -Infinity;

  sawKey(): void {
    this.lastKeyAt = performance.now();
  }

  /** How long a hidden terminal that has just been read should wait. */
  get giveWayMs(): number {
    const since = performance.now() - this.lastKeyAt;
    return since < BETWEEN_KEYS_MS ? Math.max(ECHO_MS - since, BREATHER_MS) : 0;
  }
}
