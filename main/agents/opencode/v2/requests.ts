// Turns the permission requests and forms of OpenCode 2 into questions. A decision is the body of the reply.
import * as z from 'zod';
import { choiceAsking, pickedIn } from '../../shared/choices';
import { type Payload, pathAt } from '../../shared/payload';
import type { Exchange } from '../../shared/request-reader';
import { askingOf, callInputSchema, replyTo } from '../permission';

const ALWAYS_LASTS = 'in this project, saved by OpenCode';

const requestSchema = z.object({
  action: z.string(),
  resources: z.array(z.string()),
  /** The patterns that "always" would allow. */
  save: z.array(z.string()).default([]),
  metadata: z.looseObject({ files: z.array(z.object({ patch: z.string() })).optional() }).default({}),
});
const commandSchema = z.object({ command: z.string().optional() }).catch({});

/** Only the forms of the `question` tool. Others, such as those of MCP servers, may have fields of any type. */
const formSchema = z.object({
  metadata: z.object({ kind: z.literal('question') }),
  fields: z.array(
    z.object({
      key: z.string(),
      type: z.enum(['string', 'multiselect']),
      description: z.string(),
      options: z.array(z.object({ label: z.string(), description: z.string().optional() })).default([]),
      custom: z.boolean().default(false),
    }),
  ),
});

export function permissionExchange(payload: Payload): Exchange {
  const { action, resources, save, metadata } = requestSchema.parse(payload.data);
  const { files, ...rest } = metadata;
  // The resources of a shell request are only the parts of its command, so the whole command comes from the tool call.
  const command = action === 'shell' ? commandSchema.parse(payload.tool_input) : {};
  const diff = files && { diff: files.map(({ patch }) => patch).join('\n') };
  const request = { permission: action, patterns: resources, always: save, metadata: { ...rest, ...command, ...diff } };
  const cwd = pathAt(payload, 'cwd') ?? undefined;
  return {
    askings: [askingOf(request, { alwaysLasts: ALWAYS_LASTS }, cwd, callInputSchema.parse(payload.tool_input))],
    decide: ([answer]) => ({ decision: replyTo(answer), message: answer?.text ?? undefined }),
  };
}

export function formExchange(payload: Payload): Exchange | null {
  const form = z.object({ form: formSchema }).safeParse(payload.data).data?.form;
  if (!form) return null;
  const fields = form.fields.map((field) => ({
    ...field,
    question: field.description,
    multiple: field.type === 'multiselect',
  }));
  return {
    askings: fields.map((field) => choiceAsking(field, { multiple: field.multiple, ownWords: field.custom })),
    decide(answers) {
      const values = fields.map((field, index) => {
        const picked = pickedIn(field, answers[index]);
        return [field.key, field.multiple ? picked : picked.join(', ')];
      });
      return { answer: Object.fromEntries(values) };
    },
  };
}

export function v2ExchangeOf(payload: Payload): Exchange | null {
  if (payload.type === 'permission.asked') return permissionExchange(payload);
  return payload.type === 'form.created' ? formExchange(payload) : null;
}
