// The client of `codex app-server`, which speaks JSON-RPC without the version field, one message a line.
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import * as z from 'zod';
import type { DriverContext } from '../shared/chat/driver';
import { readMessages } from '../shared/chat/messages';

export const requestIdSchema = z.union([z.number(), z.string()]);
export type RequestId = z.infer<typeof requestIdSchema>;

const messageSchema = z.union([
  z.object({ method: z.string(), id: requestIdSchema.optional(), params: z.unknown().optional() }),
  z.object({ id: requestIdSchema.nullable(), error: z.object({ message: z.string() }) }),
  z.object({ id: requestIdSchema, result: z.unknown() }),
]);

const METHOD_NOT_FOUND = -32601;

export interface Listener {
  notified(method: string, params: unknown): void;
  requested(id: RequestId, method: string, params: unknown): void;
}

/** An error reply from Codex, as opposed to a call that failed because Codex has exited. */
export class RpcError extends Error {}

export class Rpc {
  listener: Listener | null = null;
  /**
   * Calls that await a reply. Both sides number their own requests, so an id alone does not distinguish a reply from a
   * request.
   */
  private readonly pending = new Map<
    RequestId | null,
    { resolve(result: unknown): void; reject(error: Error): void }
  >();
  private lastId = 0;
  private endedBy: string | null = null;

  constructor(
    private readonly context: Pick<DriverContext, 'label' | 'emit'>,
    private readonly child: Pick<ChildProcessWithoutNullStreams, 'stdin' | 'stdout'>,
  ) {
    child.stdin.on('error', () => {});
    void readMessages(context, child.stdout, (message) => this.take(message)).then((cause) => this.end(cause));
  }

  async call<Result>(method: string, params: object, schema: z.ZodType<Result>): Promise<Result> {
    if (this.endedBy) throw new Error(this.endedBy);
    const id = ++this.lastId;
    const result = await new Promise((resolve, reject) => {
      this.pending.set(id, { resolve, reject });
      this.send({ id, method, params });
    });
    const parsed = schema.safeParse(result);
    if (!parsed.success)
      throw new RpcError(`${this.context.label} gave a reply to ${method} that Codemux cannot read.`);
    return parsed.data;
  }

  notify = (method: string): void => this.send({ method });
  reply = (id: RequestId, result: object): void => this.send({ id, result });
  refuse = (id: RequestId, message: string): void => this.send({ id, error: { code: METHOD_NOT_FOUND, message } });

  end(cause: string): void {
    this.endedBy ??= cause;
    this.listener = null;
    for (const { reject } of this.pending.values()) reject(new Error(cause));
    this.pending.clear();
  }

  private send(message: object): void {
    if (!this.endedBy) this.child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  private take(raw: unknown): void {
    const message = messageSchema.parse(raw);
    if (!('method' in message)) {
      const call = this.pending.get(message.id);
      this.pending.delete(message.id);
      if ('error' in message) call?.reject(new RpcError(message.error.message));
      else call?.resolve(message.result);
    } else if (message.id === undefined) this.listener?.notified(message.method, message.params);
    else if (this.listener) this.listener.requested(message.id, message.method, message.params);
    else this.refuse(message.id, 'Codemux is still starting.');
  }
}
