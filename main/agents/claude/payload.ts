// Claude Code's hook payloads. A field of an unexpected type reads as absent, so that the rest still counts.
import { createHash } from 'node:crypto';
import * as z from 'zod';

const text = z.string().optional().catch(undefined);

const taskSchema = z.object({ id: text, type: text, status: text, description: text, command: text });

export const payloadSchema = z.object({
  hook_event_name: z.string(),
  agent_id: text,
  cwd: text,
  last_assistant_message: text,
  tool_name: text,
  tool_input: z.record(z.string(), z.unknown()).optional().catch(undefined),
  tool_response: z.object({ backgroundTaskId: text, taskId: text }).optional().catch(undefined),
  background_tasks: z.array(taskSchema.catch({})).optional().catch(undefined),
});
export type Payload = z.infer<typeof payloadSchema>;

/** A hash of a tool's input that does not depend on the order of its keys. */
export function digestOf(input: Payload['tool_input'] = {}): string {
  const entries = Object.entries(input).sort(([a], [b]) => a.localeCompare(b));
  return createHash('sha256').update(JSON.stringify(entries)).digest('hex').slice(0, 12);
}
