/** Runs jobs one after another. A job that fails does not hold up the next. */
export class Queue {
  /** Resolves once every job so far has succeeded or failed. */
  idle: Promise<void> = Promise.resolve();

  run<Outcome>(job: () => Promise<Outcome>): Promise<Outcome> {
    const outcome = this.idle.then(job);
    const ignore = () => {};
    this.idle = outcome.then(ignore, ignore);
    return outcome;
  }
}
