// Claude Code's hook payloads. A field of an unexpected type reads as absent, so that the rest still counts.
import { createHash } from 'node:crypto';
import { z } from 'zod';

const text = z.string().optional().catch(undefined);

const taskSchema = z.object({ id: text, type: text, status: text, description: text, command: text });

export const payloadSchema = z.object({
  hook_event_name: z.string(),
  session_id: text,
  transcript_path: text,
  agent_id: text,
  source: text,
  reason: text,
  trigger: text,
  prompt: text,
  message: text,
  notification_type: text,
  error: text,
  last_assistant_message: text,
  tool_name: text,
  tool_input: z.record(z.string(), z.unknown()).optional().catch(undefined),
  tool_response: z.object({ stdout: text, backgroundTaskId: text, taskId: text }).optional().catch(undefined),
  background_tasks: z.array(taskSchema.catch({})).optional().catch(undefined),
});
export type Payload = z.infer<typeof payloadSchema>;

export const TASK_NOTIFICATION = '<task-notification>';

/** Equal for equal inputs, in whatever order their keys were written. */
export function digestOf(input: Payload['tool_input'] = {}): string {
  const entries = Object.entries(input).sort(([a], [b]) => a.localeCompare(b));
  return createHash('sha256').update(JSON.stringify(entries)).digest('hex').slice(0, 12);
}

export function redact(payload: Payload): Record<string, unknown> {
  const { hook_event_name, session_id, agent_id, source, reason, trigger, notification_type, tool_name } = payload;
  const { prompt, tool_input, tool_response, background_tasks } = payload;
  return {
    ...{ hook_event_name, session_id, agent_id, source, reason, trigger, notification_type, tool_name },
    error: hook_event_name === 'StopFailure' ? payload.error : undefined,
    prompt: prompt?.startsWith(TASK_NOTIFICATION) ? TASK_NOTIFICATION : undefined,
    tool_input: tool_input && { digest: digestOf(tool_input) },
    tool_response: tool_response && { ...tool_response, stdout: undefined },
    background_tasks: background_tasks?.map(({ id, type, status }) => ({ id, type, status })),
  };
}
