import { defineConfig } from '@playwright/test';

/** Specs that drive `codemux serve` with no window. */
const WINDOWLESS = '**/core-*.spec.ts';
/** Specs of every real agent, also with no window. */
const AGENTS = '**/agents-*.spec.ts';
/** Specs that always run in Electron. */
const DESKTOP_ONLY = '**/desktop-*.spec.ts';
/** Specs of every real agent in Electron. The `electron` project runs only those of their tests that are `@quick`. */
const AGENTS_IN_WINDOW = '**/desktop-agents-*.spec.ts';
/** An agent's first turn can take many seconds of CPU time. */
const WITH_AGENTS = { testMatch: AGENTS, timeout: 180_000, expect: { timeout: 40_000 } };

// When both hosts run, a window test runs once: in Chromium, which starts faster, unless it is about keyboard input.
// A full run tries in both hosts all that can differ between them: keys, the clipboard, drawing and links.
const { BOTH_HOSTS, FULL_RUN } = process.env;
const KEYBOARD_INPUT = /terminal-input\.spec/;
const HOST_DEPENDENT = /(terminal-(input|output)|window-chat)\.spec/;
const IN_ELECTRON = BOTH_HOSTS ? [/desktop-\S+\.spec/, FULL_RUN ? HOST_DEPENDENT : KEYBOARD_INPUT] : undefined;
const NOT_IN_BROWSER = BOTH_HOSTS && !FULL_RUN ? KEYBOARD_INPUT : undefined;

export default defineConfig({
  testDir: 'e2e',
  testMatch: '*.spec.ts',
  // Tests spend part of their time waiting, so three keep two cores busy. More would break limits of a second or two.
  workers: 3,
  timeout: 60_000,
  expect: { timeout: 15_000, toPass: { intervals: [50, 100, 250] } },
  forbidOnly: true,
  reporter: 'list',
  projects: [
    // Windows on one display take the focus from each other, so these tests run one by one, and start first.
    {
      name: 'electron',
      testIgnore: [WINDOWLESS, AGENTS],
      grep: IN_ELECTRON,
      grepInvert: [/@browser/, /desktop-agents-(?!.*@quick)/],
      use: { host: 'electron' },
      workers: 1,
    },
    { name: 'agents', ...WITH_AGENTS },
    { name: 'agents-window', ...WITH_AGENTS, testMatch: AGENTS_IN_WINDOW, use: { host: 'electron' }, workers: 1 },
    { name: 'agents-quick', ...WITH_AGENTS, grep: /@quick/ },
    {
      name: 'browser',
      testIgnore: [WINDOWLESS, AGENTS, DESKTOP_ONLY],
      grepInvert: NOT_IN_BROWSER,
      use: { host: 'browser' },
    },
    // Last, because its short tests fill the gaps that the others leave.
    { name: 'core', testMatch: WINDOWLESS },
  ],
});
