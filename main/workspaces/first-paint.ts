// At start-up the window comes first. Work for hidden workspaces, such as their shells and git, waits for it.

/** The longest that the other work waits. This limit applies when the window opens without a terminal to show. */
const MAX_WAIT_MS = 2500;
/** The time allowed between a terminal being attached and its first paint. */
const PAINT_MS = 200;

export class FirstPaint {
  isDone = false;
  readonly done: Promise<void>;
  private end = () => {};

  constructor(hasWindow: boolean) {
    this.done = new Promise((resolve) => {
      this.end = () => {
        this.isDone = true;
        resolve();
      };
    });
    if (hasWindow) setTimeout(this.end, MAX_WAIT_MS);
    else this.end();
  }

  terminalShown(): void {
    if (!this.isDone) setTimeout(this.end, PAINT_MS);
  }
}
