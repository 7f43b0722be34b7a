// The events of an OpenCode 2 server that a chat needs.
import * as z from 'zod';
import { modelRefSchema } from './catalog';

const id = z.string();
const error = z.looseObject({ message: z.string() });
const fields = z.record(z.string(), z.unknown());
const resultSchema = z.object({
  id,
  content: z.array(z.object({ text: z.string().optional() })).default([]),
  error: error.optional(),
  metadata: z
    .object({
      /** `running` if the call has left a command or a subagent in the background. */
      status: z.string().optional(),
      shellID: id.optional(),
      exit: z.number().optional(),
      files: z.array(z.object({ file: z.string(), patch: z.string() })).optional(),
    })
    .catch({}),
});
export type ToolResult = z.infer<typeof resultSchema>;

const event = <const Type extends string, Shape extends z.ZodRawShape>(types: Type[], shape: Shape) =>
  z.object({
    id,
    created: z.number().optional(),
    type: z.literal(types),
    data: z.looseObject({ sessionID: id, ...shape }),
  });

export const eventSchema = z.discriminatedUnion('type', [
  event(['session.created'], { parentID: id, title: z.string().optional() }),
  event(['session.model.selected', 'session.agent.selected'], {
    model: modelRefSchema.optional(),
    agent: id.optional(),
  }),
  event(['session.execution.started'], {}),
  event(['session.execution.succeeded', 'session.execution.interrupted', 'session.execution.failed'], {
    error: error.optional(),
  }),
  event(['session.retry.scheduled'], { error }),
  event(['session.step.ended', 'session.usage.recorded', 'session.compaction.ended'], {}),
  event(['session.text.delta', 'session.reasoning.delta'], {
    assistantMessageID: id,
    ordinal: z.number(),
    delta: z.string(),
  }),
  event(['session.tool.input.started'], { id, name: z.string() }),
  event(['session.tool.called'], { id, input: fields }),
  event(['session.tool.success', 'session.tool.failed'], resultSchema.shape),
  event(['permission.asked'], { id, source: z.object({ id }).optional() }),
  event(['permission.replied'], { requestID: id }),
  event(['form.replied', 'form.cancelled'], { id }),
  z.object({ type: z.literal('form.created'), data: z.object({ form: z.looseObject({ id, sessionID: id }) }) }),
  z.object({
    type: z.literal(['shell.exited', 'shell.deleted']),
    data: z.object({ id, exit: z.number().optional(), status: z.string().optional() }),
  }),
]);
export type ServerEvent = z.infer<typeof eventSchema>;
