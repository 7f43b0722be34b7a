// What OpenCode tells only its HTTP clients. A subagent's permission or a question holds the turn until it is answered there.
import { z } from 'zod';
import { messageOf } from '../../../../../protocol/errors';
import { ALLOW, type Asking, DENY } from '../../../../../protocol/questions';
import { asDetail } from '../../../../../protocol/text';
import type { DriverContext } from '../../../driver';
import { shortPath } from '../calls';
import type { Requests } from '../requests';
import type { OpenCodeServer } from './opencode-server';

const sessionID = z.string();
const permissionSchema = z.object({
  id: z.string(),
  sessionID,
  permission: z.string(),
  patterns: z.array(z.string()),
  metadata: z.looseObject({
    command: z.string().optional(),
    filepath: z.string().optional(),
    diff: z.string().optional(),
  }),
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
const taskSchema = z.object({
  callID: z.string(),
  tool: z.literal('task'),
  state: z.object({ metadata: z.object({ sessionId: z.string() }) }),
});
const event = <const Type extends string, Schema extends z.ZodType>(types: Type[], properties: Schema) =>
  z.object({ type: z.literal(types), properties });
const eventSchema = z.discriminatedUnion('type', [
  event(['permission.asked'], permissionSchema),
  event(['question.asked'], questionsSchema),
  event(['permission.replied', 'question.replied', 'question.rejected'], z.object({ requestID: z.string() })),
  event(['message.part.updated'], z.object({ sessionID, part: z.unknown() })),
  event(['session.status'], z.object({ status: z.object({ type: z.literal('retry'), message: z.string() }) })),
]);
const REPLIES: Record<string, string> = { allow: 'once', always: 'always' };

export class OpenCodeEvents {
  /** The main thread's call that each subagent's session works for. */
  private readonly owners = new Map<string, string>();
  private readonly open = new Map<string, AbortController>();

  constructor(
    private readonly sessionId: string,
    private readonly server: OpenCodeServer,
    private readonly context: DriverContext,
    private readonly requests: Requests,
  ) {}

  take(raw: unknown): void {
    const known = eventSchema.safeParse(raw).data;
    if (!known) return;
    const { type, properties } = known;
    switch (type) {
      case 'permission.asked':
        // The main thread's come through the protocol.
        if (properties.sessionID !== this.sessionId) void this.askPermission(properties);
        break;
      case 'question.asked':
        void this.askQuestions(properties);
        break;
      case 'permission.replied':
      case 'question.replied':
      case 'question.rejected':
        this.open.get(properties.requestID)?.abort();
        this.open.delete(properties.requestID);
        break;
      case 'session.status':
        this.context.emit({ type: 'retrying', cause: properties.status.message });
        break;
      case 'message.part.updated': {
        const owner = this.owners.get(properties.sessionID);
        const task = taskSchema.safeParse(properties.part).data;
        if (task) this.owners.set(task.state.metadata.sessionId, owner ?? task.callID);
        if (owner) this.context.emit({ type: 'activity' });
      }
    }
  }

  private async askPermission(request: z.infer<typeof permissionSchema>): Promise<void> {
    const choices = [ALLOW, DENY, { id: 'always', label: 'Always allow' }];
    const asking: Asking = { kind: 'permission', ...describe(request, this.context.cwd), choices };
    const answer = await this.requests.ask(asking, this.circumstances(request));
    if (!answer) return;
    await this.reply(`/permission/${request.id}/reply`, { reply: REPLIES[answer.choices[0] ?? ''] ?? 'reject' });
  }

  private async askQuestions(request: z.infer<typeof questionsSchema>): Promise<void> {
    const askings = request.questions.map(
      ({ question, options, multiple, custom = true }): Asking => ({
        kind: options.length > 0 ? 'choice' : 'text',
        text: question,
        choices: options.map(({ label, description }, index) => ({ id: `${index + 1}`, label, detail: description })),
        multiple,
        takes_text: custom,
      }),
    );
    const given = await this.requests.askEach(askings, this.circumstances(request));
    const answers = given?.map(({ choices, text }, index) => [
      ...(askings[index]?.choices ?? []).filter(({ id }) => choices.includes(id)).map(({ label }) => label),
      ...(text ? [text] : []),
    ]);
    if (answers) await this.reply(`/question/${request.id}/reply`, { answers });
  }

  private circumstances({ id, sessionID }: { id: string; sessionID: string }) {
    const withdrawal = new AbortController();
    this.open.set(id, withdrawal);
    return { subagent: this.owners.get(sessionID), signal: withdrawal.signal };
  }

  private async reply(route: string, body: object): Promise<void> {
    const { label, emit } = this.context;
    await this.server.post(route, body).catch((error) => {
      emit({ type: 'notice', text: `${label} did not take the answer: ${messageOf(error)}` });
    });
  }
}

function describe(
  { permission, patterns, metadata }: z.infer<typeof permissionSchema>,
  cwd: string,
): Pick<Asking, 'text' | 'body'> {
  const { command, filepath = '', diff } = metadata;
  if (permission === 'bash' && command) {
    return { text: asDetail(`Run: ${command}`), body: { format: 'command', text: command } };
  }
  if (diff) {
    const text = diff.replace(/^Index: .*\n=+\n/gm, '');
    return { text: asDetail(`Edit: ${shortPath(filepath, cwd)}`), body: { format: 'diff', text } };
  }
  const text = [...patterns, JSON.stringify(metadata, null, 2)].join('\n');
  return { text: asDetail(`${permission}: ${patterns.join(', ')}`), body: { format: 'text', text } };
}
