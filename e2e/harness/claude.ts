// The real Claude Code as a fixture, for the specs that need no other agent.
import { test as base, Claude } from './agents';

export const test = base.extend({
  /** Prepares the home, so it must come before the app starts. */
  claude: async ({ install }, use, testInfo) => {
    testInfo.setTimeout(120_000);
    await use(await install(Claude));
  },
});
