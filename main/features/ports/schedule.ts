// Decides when to scan for ports. The operating system sends no event when a process starts to listen, so scans run for
// a while after activity in the panes, and then stop.
const FIRST_SCAN_AFTER_MS = 200;
/** As seldom as lets a port show within two seconds, since the kernel takes milliseconds to list its sockets. */
const SCAN_EVERY_MS = 1500;
const QUIET_AFTER_MS = 10_000;

interface Parts {
  scan(): Promise<void>;
  /** Asked when the panes have gone quiet. True puts off the end of the scans. */
  expectsMore(): Promise<boolean>;
}

export class Schedule {
  private quietAt = 0;
  private timer: NodeJS.Timeout | undefined;
  private isRunning = false;

  constructor(private readonly parts: Parts) {}

  /** Something has happened that may open or close a port. */
  wake(): void {
    this.quietAt = performance.now() + QUIET_AFTER_MS;
    if (this.isRunning) return;
    this.isRunning = true;
    this.scanIn(FIRST_SCAN_AFTER_MS);
  }

  stop(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.isRunning = false;
  }

  private scanIn(ms: number): void {
    const timer = setTimeout(async () => {
      try {
        await this.parts.scan();
        if (this.isQuiet && (await this.parts.expectsMore())) this.quietAt = performance.now() + QUIET_AFTER_MS;
      } finally {
        if (this.timer === timer) this.isQuiet ? this.stop() : this.scanIn(SCAN_EVERY_MS);
      }
    }, ms).unref();
    this.timer = timer;
  }

  private get isQuiet(): boolean {
    return performance.now() >= this.quietAt;
  }
}
