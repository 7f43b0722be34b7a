// Finds two things of which Codex's app server sends no notification: a command that the sandbox stops within its first
// moments, and the first retry after a reply has broken off.
import * as z from 'zod';
import { LogTail } from '../../../system/log-tail';
import type { DriverContext } from '../../shared/chat/driver';

const notificationSchema = z.object({
  threadId: z.string(),
  item: z.object({ type: z.string(), id: z.string() }).optional(),
  turn: z.object({ status: z.string() }).optional(),
});
const lineSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('function_call'),
    call_id: z.string(),
    name: z.literal('exec_command'),
    arguments: z.string(),
  }),
  z.object({ type: z.literal('function_call_output'), call_id: z.string(), output: z.string() }),
]);
const argumentsSchema = z.object({ cmd: z.string() });
const FAILED = /^Process exited with code [1-9]\d*\n(?:.*\n)*?Output:\n([\s\S]*)/m;

const ROLES: Record<string, 'assistant' | 'thinking'> = { agentMessage: 'assistant', reasoning: 'thinking' };

export class Unreported {
  /** The thread's own file, which has every call. */
  private readonly log: LogTail | null;
  /** The ids of this turn's items. A command's item has the id of its call. */
  private readonly reported = new Set<string>();
  /** The arguments of each command that has no output yet, as JSON. */
  private readonly calls = new Map<string, string>();
  private streaming: { id: string; role: 'assistant' | 'thinking' } | null = null;

  constructor(
    private readonly emit: DriverContext['emit'],
    private readonly thread: { id: string; path?: string | null },
  ) {
    this.log = thread.path ? new LogTail(thread.path, () => {}) : null;
  }

  /** Call this before the notification is handled, so that the cards keep their order. */
  notified(method: string, params: unknown): void {
    if (!['item/started', 'item/completed', 'turn/started', 'turn/completed'].includes(method)) return;
    const { threadId, item, turn } = notificationSchema.parse(params);
    if (threadId !== this.thread.id) return;
    if (item) this.reported.add(item.id);
    this.readLog();
    const role = ROLES[item?.type ?? ''];
    // Codex streams one message at a time, so one that is still open now will never be completed.
    if (this.streaming && ((role && method === 'item/started') || turn?.status === 'completed'))
      this.emit({ type: 'text', ...this.streaming, text: '', brokeOff: true });
    if (role || turn) this.streaming = item && role && method === 'item/started' ? { id: item.id, role } : null;
    if (method === 'turn/started') this.reported.clear();
  }

  close(): void {
    this.log?.close();
  }

  private readLog(): void {
    for (const { payload } of this.log?.read() ?? []) {
      const line = lineSchema.safeParse(payload).data;
      if (line?.type === 'function_call') this.calls.set(line.call_id, line.arguments);
      else if (line) this.returned(line.call_id, line.output);
    }
  }

  private returned(id: string, result: string): void {
    const [call, output] = [this.calls.get(id), FAILED.exec(result)?.[1]];
    this.calls.delete(id);
    if (!call || output === undefined || this.reported.has(id)) return;
    const subject = argumentsSchema.parse(JSON.parse(call)).cmd;
    this.emit({ type: 'tool', id, verb: 'Run', subject, output, state: 'failed' });
  }
}
