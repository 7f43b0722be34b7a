// The real Claude Code as a fixture, for the specs that need no other agent.
import { test as base, Claude } from './agents';

export const test = base.extend({
  /** Writes the agent's configuration into the home, so it must run before the app starts. */
  claude: async ({ install }, use, testInfo) => {
    testInfo.setTimeout(120_000);
    await use(await install(Claude));
  },
});
