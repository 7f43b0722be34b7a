// Translates the Codex notifications that each map to one chat event.
import * as z from 'zod';
import type { ChatEvent } from '../../shared/chat/driver';
import { usageInNotification } from '../usage';
import { errorSchema, retryCauseOf } from './failures';

const STEP_STATES = { pending: 'pending', inProgress: 'active', completed: 'done' } as const;

const deltaSchema = z.object({ itemId: z.string(), delta: z.string() });
const partSchema = z.object({ itemId: z.string(), summaryIndex: z.number() });
const failureSchema = z.object({ error: errorSchema, willRetry: z.boolean() });
const stepsSchema = z.object({
  plan: z.array(
    z.object({ step: z.string(), status: z.enum(['pending', 'inProgress', 'completed']).catch('pending') }),
  ),
});

export function progressOf(method: string, params: unknown): ChatEvent | null {
  switch (method) {
    case 'item/agentMessage/delta':
    case 'item/reasoning/summaryTextDelta':
    case 'item/reasoning/textDelta': {
      const { itemId: id, delta: text } = deltaSchema.parse(params);
      return { type: 'text', id, role: method.includes('reasoning') ? 'thinking' : 'assistant', text };
    }
    case 'item/reasoning/summaryPartAdded': {
      const { itemId: id, summaryIndex } = partSchema.parse(params);
      return summaryIndex > 0 ? { type: 'text', id, role: 'thinking', text: '\n\n' } : null;
    }
    case 'item/commandExecution/outputDelta': {
      const { itemId: id, delta: text } = deltaSchema.parse(params);
      return { type: 'toolOutput', id, text };
    }
    case 'turn/plan/updated': {
      const todos = stepsSchema
        .parse(params)
        .plan.map(({ step, status }) => ({ text: step, state: STEP_STATES[status] }));
      return { type: 'todos', todos };
    }
    case 'error': {
      // The final failure is reported again when the turn ends, so it is skipped here.
      const { error, willRetry } = failureSchema.parse(params);
      return willRetry ? { type: 'retrying', cause: retryCauseOf(error) } : null;
    }
    case 'thread/tokenUsage/updated':
      return { type: 'usage', ...usageInNotification(params) };
    case 'item/plan/delta':
    case 'item/mcpToolCall/progress':
    case 'item/commandExecution/terminalInteraction':
      return { type: 'activity' };
    default:
      return null;
  }
}
