// Stops the app's parts in the reverse of the order in which they started, so each stops before those that it uses.

/** With `end`, the user has asked to end the terminals too. */
export type StopStep = (options: { end: boolean }) => unknown;

export class Shutdown {
  private readonly steps: StopStep[] = [];

  /** Call this right after starting the part that `step` stops. */
  add(step: StopStep): void {
    this.steps.push(step);
  }

  /** Waits for each step in turn. A step that fails, as on a read-only disk, does not keep the others from running. */
  async run(options: { end: boolean }): Promise<void> {
    for (let step = this.steps.pop(); step; step = this.steps.pop()) {
      try {
        await step(options);
      } catch (error) {
        console.error(error);
      }
    }
  }
}
