// OpenCode 2 rewrites an MCP server's form in a format of its own. This turns it back.
import * as z from 'zod';
import { type Form, formOf } from '../../../shared/chat/forms';

const fieldSchema = z.looseObject({
  key: z.string(),
  type: z.string(),
  required: z.boolean().optional(),
  options: z.array(z.object({ value: z.string(), label: z.string() })).optional(),
  url: z.string().optional(),
});
const formSchema = z.object({
  metadata: z.object({ kind: z.literal('mcp-elicitation'), server: z.string(), message: z.string() }),
  fields: z.array(fieldSchema),
});

function propertyOf(field: z.infer<typeof fieldSchema>): object {
  const oneOf = field.options?.map(({ value, label }) => ({ const: value, title: label }));
  return field.type === 'multiselect' ? { ...field, type: 'array', items: { oneOf } } : { ...field, oneOf };
}

/** Null for any other form. `defaults` is what OpenCode needs in an answer that has no values. */
export function mcpFormOf(raw: unknown): { form: Form; defaults: object } | null {
  const { metadata, fields = [] } = formSchema.safeParse(raw).data ?? {};
  if (!metadata) return null;
  const common = { serverName: metadata.server, message: metadata.message };
  const link = fields.find(({ type }) => type === 'external');
  const requestedSchema = {
    properties: Object.fromEntries(fields.map((field) => [field.key, propertyOf(field)])),
    required: fields.filter(({ required }) => required).map(({ key }) => key),
  };
  const form = formOf(link ? { ...common, mode: 'url', url: link.url } : { ...common, requestedSchema });
  return form && { form, defaults: link ? { [link.key]: true } : {} };
}
