import { defineConfig } from '@playwright/test';

/** Specs that drive `codemux serve` through the command alone. */
const WINDOWLESS = '**/core-*.spec.ts';
/** Specs of every real agent, also without a window. */
const AGENTS = '**/agents-*.spec.ts';
/** Specs of what only the desktop app has, and those too slow to be worth running twice. */
const DESKTOP_ONLY = '**/desktop-*.spec.ts';

export default defineConfig({
  testDir: 'e2e',
  testMatch: '*.spec.ts',
  // Windows on one display take the focus from each other, and some tests measure time.
  workers: 1,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  forbidOnly: true,
  reporter: 'list',
  projects: [
    { name: 'core', testMatch: WINDOWLESS },
    { name: 'agents', testMatch: AGENTS, timeout: 180_000 },
    { name: 'electron', testIgnore: [WINDOWLESS, AGENTS], grepInvert: /@browser/, use: { host: 'electron' } },
    { name: 'browser', testIgnore: [WINDOWLESS, AGENTS, DESKTOP_ONLY], use: { host: 'browser' } },
  ],
});
