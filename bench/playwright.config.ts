// The benchmarks run under Playwright, to share the tests' harness and its throw-away homes. Run them with: npm run bench
import { defineConfig } from '@playwright/test';

export default defineConfig({
  workers: 1,
  timeout: 15 * 60_000,
  expect: { timeout: 60_000 },
  outputDir: '../test-results/bench',
  use: { host: 'electron' },
  projects: [
    { name: 'bench', testMatch: '*.bench.ts' },
    { name: 'soak', testMatch: 'soak.ts' },
  ],
  reporter: [['list'], ['./table.ts']],
});
