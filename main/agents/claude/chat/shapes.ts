// The SDK does not validate the messages that it reads. These schemas check the parts that a chat relies on.
import * as z from 'zod';
import { firstIssue } from '../../../../protocol/validation';

const text = z.string();

/** An object whose shape depends on the value of its `key` field. An unlisted value allows any shape. */
const byKind = (key: string, shapes: Record<string, z.ZodType>) =>
  z.looseObject({}).superRefine((value, context) => {
    const shape = Object.entries(shapes).find(([kind]) => kind === value[key])?.[1];
    for (const { path, message } of shape?.safeParse(value).error?.issues ?? []) {
      context.addIssue({ code: 'custom', path, message });
    }
  });

const block = byKind('type', {
  text: z.object({ text }),
  thinking: z.object({ thinking: text.nullish() }),
  tool_use: z.object({ id: text, name: text }),
  tool_result: z.object({ tool_use_id: text }),
});

const delta = byKind('type', {
  text_delta: z.object({ text }),
  thinking_delta: z.object({ thinking: text.nullish() }),
});

const ending = { terminal_reason: text.nullish(), subtype: text, result: text.nullish() };

const messageSchema = byKind('type', {
  assistant: z.object({ uuid: text.optional(), message: z.object({ content: z.array(block) }) }),
  user: z.object({ message: z.object({ content: z.union([text, z.array(block)]) }) }),
  result: z.object({ ...ending, errors: z.array(text).optional() }),
  stream_event: z.object({
    event: byKind('type', {
      message_start: z.object({ message: z.object({ id: text }) }),
      content_block_delta: z.object({ index: z.number(), delta }),
    }),
  }),
  system: byKind('subtype', {
    init: z.object({ session_id: text }),
    task_started: z.object({ task_id: text, description: text, tool_use_id: text.nullish() }),
    task_updated: z.object({ patch: z.object({}) }),
    task_notification: z.object({ summary: text.optional(), output_file: text.optional() }),
    commands_changed: z.object({ commands: z.array(z.object({ name: text })) }),
    api_retry: z.object({ error: text, error_status: z.number().nullish() }),
    local_command_output: z.object({ uuid: text, content: text }),
  }),
});

export function checkMessage(message: { type: string }): void {
  const { error } = messageSchema.safeParse(message);
  if (error) throw new Error(`its ${message.type} message is faulty: ${firstIssue(error)}`);
}
