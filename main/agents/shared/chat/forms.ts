// An MCP server's request for input, which MCP calls elicitation. A form is asked as one question for each field, so
// that it can be answered wherever a question can.
import * as z from 'zod';
import { ALLOW, DENY } from '../../../../protocol/choices';
import { type Answer, type Asking, askingSchema, type Choice } from '../../../../protocol/questions';
import { type Field, fieldSchema, type Value } from './form-fields';
import type { Askings } from './requests';

type FormReply = { action: 'accept'; content?: Record<string, Value> } | { action: 'decline' };

export interface Form {
  askings: Askings;
  reply(answers: Answer[]): FormReply;
}

const SKIP: Choice = { id: 'skip', label: 'Skip', secondary: true };
const BACK: Choice = { id: 'back', label: 'Back', secondary: true };
const DECLINE: Choice = { id: 'decline', label: 'Decline', secondary: true };

const common = { serverName: z.string(), message: z.string() };
const linkSchema = z.object({ ...common, mode: z.literal('url'), url: z.url({ protocol: /^https?$/ }) });
const formSchema = z.object({
  ...common,
  requestedSchema: z.object({
    properties: z.record(z.string(), fieldSchema).default({}),
    required: z.array(z.string()).nullish(),
  }),
});
type NamedField = Field & { name: string; isRequired: boolean };

/** Null for a request that a chat cannot show. */
export function formOf(request: unknown): Form | null {
  const link = linkSchema.safeParse(request).data;
  if (link) {
    const body = { format: 'markdown', text: `<${new URL(link.url).href}>` } as const;
    return confirmation({ text: `${link.serverName}: ${link.message}`, body }, 'I have opened it', undefined);
  }
  const form = formSchema.safeParse(request).data;
  if (!form) return null;
  const { serverName, message, requestedSchema } = form;
  const fields = Object.entries(requestedSchema.properties).map(([name, field]) => ({
    ...field,
    name,
    isRequired: !!requestedSchema.required?.includes(name),
  }));
  if (fields.length === 0) return confirmation({ text: `${serverName}: ${message}` }, 'Accept', {});
  const asked = new FieldByField(serverName, message, fields);
  return asked.canBeShown() ? asked : null;
}

export const unshowableForm = (server: string): string =>
  `The MCP server ${server} opened a form that a chat cannot show, so it was closed unanswered.`;

const confirmation = (
  shown: Pick<Asking, 'text' | 'body'>,
  label: string,
  content: Record<string, Value> | undefined,
): Form => ({
  askings: [
    {
      kind: 'permission',
      ...shown,
      choices: [
        { ...ALLOW, label },
        { ...DENY, label: DECLINE.label },
      ],
    },
  ],
  reply: ([answer]) => (answer?.choices[0] === ALLOW.id ? { action: 'accept', content } : { action: 'decline' }),
});

const isDeclined = (answers: Answer[]): boolean => answers.at(-1)?.choices[0] === DECLINE.id;

class FieldByField implements Form {
  constructor(
    private readonly server: string,
    private readonly message: string,
    private readonly fields: NamedField[],
  ) {}

  canBeShown(): boolean {
    return this.fields.every(
      (field, index) => askingSchema.safeParse(this.askingOf(field, index, field.default)).success,
    );
  }

  askings = (answers: Answer[]): Asking | undefined => {
    if (isDeclined(answers)) return undefined;
    const { index, values } = this.progress(answers);
    const field = this.fields[index];
    return field && this.askingOf(field, index, values.get(field.name) ?? field.default);
  };

  reply = (answers: Answer[]): FormReply =>
    isDeclined(answers)
      ? { action: 'decline' }
      : { action: 'accept', content: Object.fromEntries(this.progress(answers).values) };

  /** The values that these answers gave, and the index of the field that is next. */
  private progress(answers: Answer[]): { index: number; values: Map<string, Value> } {
    const values = new Map<string, Value>();
    let index = 0;
    for (const answer of answers) {
      const [choice] = answer.choices;
      const field = this.fields[index];
      index += choice === BACK.id ? -1 : 1;
      if (!field || choice === BACK.id) continue;
      if (choice === SKIP.id) values.delete(field.name);
      else values.set(field.name, field.valueIn(answer));
    }
    return { index, values };
  }

  private askingOf(field: NamedField, index: number, start: Value | undefined): Asking {
    const { server, message, fields } = this;
    const { name, title, description, isRequired } = field;
    const isAlone = fields.length === 1;
    const heading = isAlone ? [message, title] : [`${title ?? name} (${index + 1} of ${fields.length})`];
    const asking = field.asking(start);
    return {
      ...asking,
      text: `${server}: ${[...heading, description].filter(Boolean).join(' · ')}`,
      ...(!isAlone && { reason: message }),
      choices: [...asking.choices, ...(isRequired ? [] : [SKIP]), ...(index > 0 ? [BACK] : []), DECLINE],
      // Servers use forms to have their actions confirmed too.
      user_only: true,
    };
  }
}
