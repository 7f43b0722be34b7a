/** Runs steps in the order given. A step runs at once, unless it or an earlier one has something to wait for. */
export class OrderedSteps {
  private last: Promise<void> | null = null;

  /** Resolves once the steps that were added so far have run. */
  get done(): Promise<void> {
    return this.last ?? Promise.resolve();
  }

  add(step: () => void, after?: Promise<unknown>): void {
    if (!this.last && !after) {
      step();
      return;
    }
    const current = Promise.allSettled([this.last, after]).then(() => {
      if (this.last === current) this.last = null;
      step();
    });
    this.last = current;
  }
}
