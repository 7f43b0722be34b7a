import { defineConfig } from '@playwright/test';

/** Specs that drive `codemux serve` through the command alone. */
const WINDOWLESS = '**/core-*.spec.ts';
/** Specs of every real agent, also without a window. */
const AGENTS = '**/agents-*.spec.ts';
/** Specs of what only the desktop app has, and those too slow to be worth running twice. */
const DESKTOP_ONLY = '**/desktop-*.spec.ts';
/** Specs of every real agent in the desktop app. Those that are `@quick` run with its other specs too. */
const AGENTS_IN_WINDOW = '**/desktop-agents-*.spec.ts';
/** What can differ between Electron and a browser: keys, clipboard, drawing, links, focus, alerts and the connection. */
const HOST_SENSITIVE = /terminal-(input|output)\.spec|(status|window-alerts)\.spec|@browser/;
/** A first turn can take an agent many seconds of a core. */
const WITH_AGENTS = { testMatch: AGENTS, timeout: 180_000, expect: { timeout: 40_000 } };

export default defineConfig({
  testDir: 'e2e',
  testMatch: '*.spec.ts',
  // More would slow each other down, and many tests have a limit of a second or two.
  workers: 2,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  forbidOnly: true,
  reporter: 'list',
  projects: [
    // Windows on one display take the focus from each other, so these run one by one, and begin first.
    {
      name: 'electron',
      testIgnore: [WINDOWLESS, AGENTS],
      grepInvert: [/@browser/, /desktop-agents-(?!.*@quick)/],
      use: { host: 'electron' },
      workers: 1,
    },
    {
      name: 'browser',
      testIgnore: [WINDOWLESS, AGENTS, DESKTOP_ONLY],
      grep: process.env.BESIDE_ELECTRON ? HOST_SENSITIVE : undefined,
      use: { host: 'browser' },
    },
    { name: 'core', testMatch: WINDOWLESS },
    { name: 'agents', ...WITH_AGENTS },
    { name: 'agents-window', ...WITH_AGENTS, testMatch: AGENTS_IN_WINDOW, use: { host: 'electron' }, workers: 1 },
    { name: 'agents-quick', ...WITH_AGENTS, grep: /@quick/ },
  ],
});
