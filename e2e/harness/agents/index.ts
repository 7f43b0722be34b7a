// The real agents, and what their specs share.
import { test as base } from '../index';
import { Claude, OldClaude } from './claude';
import { Cline } from './cline';
import { Codex } from './codex';
import { Copilot } from './copilot';
import { Gemini } from './gemini';
import { Kilo, OpenCode, OpenCode2 } from './opencode';
import { Pi } from './pi';
import { Qwen } from './qwen';

export { Claude, Cline, Codex, Copilot, Gemini, Kilo, OldClaude, OpenCode, OpenCode2, Pi, Qwen };
export const AGENTS = [Claude, OldClaude, Codex, Gemini, OpenCode, OpenCode2, Pi, Copilot, Kilo, Qwen, Cline];

/** Marks the tests that `npm test` runs too. `npm run test:agents` runs all. */
export const QUICK = { tag: '@quick' };
/** Marks the tests that `npm run test:full` runs too. */
export const IN_FULL_RUN = { tag: ['@quick', '@full'] };

export function skipWithout(Agent) {
  const obstacle = Agent.obstacle();
  base.skip(!!obstacle, obstacle);
}

/** After a failure, prints each pane's screen and why it has its status. */
export async function reportFailure(codemux, { status, expectedStatus }) {
  if (status === expectedStatus) return;
  for (const { pane_id: pane } of await codemux.call('pane.list').catch(() => [])) {
    const screen = (await codemux.text(pane)).split('\n').filter((line) => /\w/.test(line));
    console.log([...screen.slice(-20), await codemux.cli('explain', pane)].join('\n'));
  }
}

export const test = base.extend({
  /** Installs an agent into the home, and returns its driver. */
  install: async ({ codemux }, use, testInfo) => {
    await use((Agent) => {
      skipWithout(Agent);
      return new Agent(codemux).install();
    });
    await reportFailure(codemux, testInfo);
  },
});
