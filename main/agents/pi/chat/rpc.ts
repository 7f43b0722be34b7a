// The client of `pi --mode rpc`, which takes commands and sends responses and events, one JSON object a line.
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import * as z from 'zod';
import type { DriverContext } from '../../shared/chat/driver';
import { type Message, readMessages } from '../../shared/chat/messages';

const responseSchema = z.object({
  id: z.string().default(''),
  success: z.boolean(),
  data: z.unknown().optional(),
  error: z.string().optional(),
});
type Response = z.infer<typeof responseSchema>;

/** Pi has refused a command, as opposed to a call that failed because Pi has exited. */
export class Refusal extends Error {}

export class Rpc {
  private readonly pending = new Map<string, (response: Response | Error) => void>();
  private count = 0;
  private endedBy: Error | null = null;

  constructor(
    private readonly context: Pick<DriverContext, 'label' | 'emit'>,
    private readonly child: Pick<ChildProcessWithoutNullStreams, 'stdin' | 'stdout'>,
    onEvent: (event: Message) => void,
  ) {
    const take = (message: Message) => {
      if (message.type === 'response') this.settle(responseSchema.parse(message));
      else if (!this.endedBy) onEvent(message);
    };
    void readMessages(context, child.stdout, take).then((cause) => this.end(cause));
  }

  /** Runs a command whose result is not needed. */
  async run(type: string, fields: object = {}): Promise<void> {
    await this.call(type, fields, z.unknown());
  }

  async call<Result>(type: string, fields: object, schema: z.ZodType<Result>): Promise<Result> {
    if (this.endedBy) throw this.endedBy;
    const id = String(++this.count);
    const response = await new Promise<Response | Error>((resolve) => {
      this.pending.set(id, resolve);
      this.send({ id, type, ...fields });
    });
    if (response instanceof Error) throw response;
    if (response.error?.startsWith('Unknown command')) {
      throw new Refusal(`This version of ${this.context.label} is too old for a chat, as it lacks ${type}. Update it.`);
    }
    if (!response.success) throw new Refusal(response.error ?? `${this.context.label} refused ${type}.`);
    const result = schema.safeParse(response.data);
    if (!result.success) throw new Refusal(`${this.context.label} gave a reply to ${type} that Codemux cannot read.`);
    return result.data;
  }

  send(message: object): void {
    if (!this.endedBy) this.child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  end(cause: string): void {
    this.endedBy ??= new Error(cause);
    for (const settle of this.pending.values()) settle(this.endedBy);
    this.pending.clear();
  }

  private settle(response: Response): void {
    this.pending.get(response.id)?.(response);
    this.pending.delete(response.id);
  }
}
