// The events of OpenCode's server that a chat needs.
import * as z from 'zod';
import { permissionSchema as requestSchema } from '../permission';

const sessionID = z.string();
export const permissionSchema = requestSchema.extend({
  id: z.string(),
  sessionID,
  tool: z.object({ callID: z.string() }).optional(),
});
const questionsSchema = z.object({
  id: z.string(),
  sessionID,
  questions: z.array(
    z.object({
      question: z.string(),
      options: z.array(z.object({ label: z.string(), description: z.string().optional() })),
      multiple: z.boolean().optional(),
      custom: z.boolean().optional(),
    }),
  ),
});
export const toolPartSchema = z.object({
  callID: z.string(),
  state: z.object({ status: z.string(), input: z.unknown() }),
});
export const taskSchema = z.object({
  callID: z.string(),
  tool: z.literal('task'),
  state: z.object({
    status: z.string(),
    input: z.object({ description: z.string() }),
    metadata: z.object({ sessionId: z.string(), background: z.boolean().optional() }),
  }),
});
const event = <const Type extends string, Schema extends z.ZodType>(types: Type[], properties: Schema) =>
  z.object({ type: z.literal(types), properties });
export const eventSchema = z.discriminatedUnion('type', [
  event(['permission.asked'], permissionSchema),
  event(['question.asked'], questionsSchema),
  event(['permission.replied', 'question.replied', 'question.rejected'], z.object({ requestID: z.string() })),
  event(['suggestion.shown'], z.object({ id: z.string() })),
  // Only a finished message has `time.completed`.
  event(
    ['message.updated'],
    z.object({ sessionID, info: z.looseObject({ time: z.object({ completed: z.number() }) }) }),
  ),
  event(['message.part.updated'], z.object({ sessionID, part: z.unknown() })),
  event(
    ['session.status'],
    z.object({ sessionID, status: z.looseObject({ type: z.string(), message: z.string().optional() }) }),
  ),
  event(['session.error'], z.object({ sessionID, error: z.object({ data: z.object({ message: z.string() }) }) })),
]);

export type Permission = z.infer<typeof permissionSchema>;
export type Questions = z.infer<typeof questionsSchema>;
