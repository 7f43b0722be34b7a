/**
 * Lets many callers share one run of a slow job. A call joins the next run and never the current one, so what it gets
 * was read after it asked. Only one run is under way at a time.
 */
export function batched<Result>(job: (pids: number[]) => Promise<Result>): (pids?: number[]) => Promise<Result> {
  let previous: Promise<unknown> = Promise.resolve();
  let next: { pids: Set<number>; result: Promise<Result> } | null = null;

  return (pids = []) => {
    if (!next) {
      const wanted = new Set<number>();
      // Wait for the next turn of the event loop, so that all calls made in this turn share the run.
      const result = previous
        .then(() => new Promise((ready) => setImmediate(ready)))
        .then(() => {
          next = null;
          return job([...wanted]);
        });
      previous = Promise.allSettled([result]);
      next = { pids: wanted, result };
    }
    for (const pid of pids) next.pids.add(pid);
    return next.result;
  };
}
