// At start-up the window comes first. Work for hidden workspaces, such as their shells and git, waits for it.

/** For a window that opens on no terminal. */
const LONGEST_MS = 2500;
/** From a terminal's attaching to its first paint. */
const PAINT_MS = 200;

export class HeadStart {
  isOver = false;
  readonly over: Promise<void>;
  private end = () => {};

  constructor(hasWindow: boolean) {
    this.over = new Promise((resolve) => {
      this.end = () => {
        this.isOver = true;
        resolve();
      };
    });
    if (hasWindow) setTimeout(this.end, LONGEST_MS);
    else this.end();
  }

  terminalShown(): void {
    if (!this.isOver) setTimeout(this.end, PAINT_MS);
  }
}
