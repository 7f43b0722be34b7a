import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{main,protocol,cli,renderer,hooks,scripts}/**/*.test.ts'],
    // Many tests start real shells and servers, and a busy machine is slow to do so.
    testTimeout: 30_000,
    hookTimeout: 30_000,
    expect: { poll: { timeout: 10_000, interval: 20 } },
  },
});
