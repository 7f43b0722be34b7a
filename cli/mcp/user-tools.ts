// The tools with which an agent reaches the user. There is no `monitor run`, which would run a command outside the sandbox.
import type { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { DEFAULT_ASK_TIMEOUT_MS } from '../../protocol/limits';
import { askUser } from '../ask-user';
import { monitorText } from '../monitor';
import { addTool, asMs, seconds } from './tools';

const MONITOR_METHODS = { start: 'monitor.start', stop: 'monitor.clear', status: 'monitor.get' } as const;

export function addUserTools(server: McpServer): void {
  addTool(server, 'monitor', {
    description:
      'Show the user that you have finished, but are still watching something, such as a CI run or a deploy. ' +
      'If start is refused, the user pressed Stop: stop watching.',
    effect: 'tellsUser',
    input: {
      action: z.enum(['start', 'stop', 'status']),
      reason: z.string().optional().describe('For start: what you are watching'),
    },
    run: ({ action, reason }, { call }) => call(MONITOR_METHODS[action], { reason }).then(monitorText),
  });
  addTool(server, 'notify', {
    description:
      'Tell the user of a milestone that is worth an interruption. Codemux already shows when you finish, fail or wait. ' +
      "Write for a lock screen: the project's name first, one sentence, no secrets.",
    effect: 'tellsUser',
    input: {
      text: z.string(),
      key: z.string().optional().describe('A notice with the same key updates the earlier one'),
    },
    run: async (input, { call }) => `Sent, as ${(await call('inbox.notify', input)).id}.`,
  });
  addTool(server, 'ask', {
    description:
      "Ask the user, who may be at another agent or on their phone, and wait. Gives the chosen id, or the user's words. " +
      'No answer is not consent. Never use this in place of a permission prompt.',
    effect: 'tellsUser',
    input: {
      text: z.string(),
      choices: z
        .array(z.object({ id: z.string(), label: z.string() }))
        .optional()
        .describe('Without any, the answer is text'),
      timeout: seconds(DEFAULT_ASK_TIMEOUT_MS / 1000),
    },
    async run({ timeout, ...question }, { origin, signal }) {
      const asking = { ...question, ...origin, timeout_ms: asMs(timeout) };
      const { choice, text } = await askUser(asking, { since: performance.now(), signal });
      return choice ?? text ?? '';
    },
  });
}
