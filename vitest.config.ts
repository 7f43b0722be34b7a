import { defineConfig } from 'vitest/config';

/** The other tests need a POSIX shell. */
const PURE = '{main/status,main/panes/evidence,protocol}';
const ALL = '{main,protocol,cli,renderer,hooks,scripts}';

export default defineConfig({
  test: {
    include: [`${process.platform === 'win32' ? PURE : ALL}/**/*.test.ts`],
    // By default one core is left free, which on two cores halves the pace.
    maxWorkers: '100%',
    // Many tests start real shells and servers, and a busy machine is slow to do so.
    testTimeout: 30_000 * Number(process.env.FUZZ_SCALE ?? 1),
    hookTimeout: 30_000,
    expect: { poll: { timeout: 10_000, interval: 20 } },
  },
});
