import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** The folders whose tests run on Windows too. The others need a POSIX shell. */
const PURE = '{main/status,main/panes/evidence,protocol}';
const ALL = '{main,protocol,cli,renderer,hooks,scripts}';

export default defineConfig({
  test: {
    include: [`${process.platform === 'win32' ? PURE : ALL}/**/*.test.ts`],
    // Many tests wait for processes and timers, so it takes more workers than cores to keep the machine busy.
    maxWorkers: availableParallelism() + 1,
    // Many tests start real shells and servers, and a busy machine is slow to do so.
    testTimeout: 30_000 * Number(process.env.FUZZ_SCALE ?? 1),
    hookTimeout: 30_000,
    expect: { poll: { timeout: 10_000, interval: 20 } },
  },
});
