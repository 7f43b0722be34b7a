// Playwright's `expect`, with a `poll` that checks more often. By default it soon waits a whole second between checks.
import { expect as playwrightExpect } from '@playwright/test';

const INTERVALS_MS = [20, 50, 50, 100];

export const expect = playwrightExpect.configure({});
expect.poll = (read, options) => playwrightExpect.poll(read, { intervals: INTERVALS_MS, ...options });
