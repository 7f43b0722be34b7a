// What all tools share: how one is defined, who its caller is, and how a failure reaches the model.
import type { CallToolResult, McpServer, ServerContext, ToolAnnotations } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { MCP_SESSION_KEYS } from '../../main/agents/names';
import { messageOf } from '../../protocol/errors';
import type { Method, Params, Result } from '../../protocol/methods';
import { withApp } from '../call';
import { namedWorkspace } from '../workspace-argument';

/** Most clients give up on a silent tool after a minute, and start counting again at each report of progress. */
const PROGRESS_EVERY_MS = 10_000;

/** Agents use these hints to decide which calls need the user's approval. */
const EFFECTS = {
  reads: { readOnlyHint: true },
  tellsUser: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
  /** The browser is outside the agent's sandbox, and has the network and the user's logins. */
  drivesBrowser: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
} satisfies Record<string, ToolAnnotations>;

interface ToolCall {
  /** The parameters that tell the app where the call comes from. */
  origin: { caller: string; cwd: string | undefined };
  /** The agent has cancelled the call, or has gone. */
  signal: AbortSignal;
  call<M extends Method>(method: M, params: Params<M>): Promise<Result<M>>;
}

interface Tool<Input extends z.ZodRawShape> {
  description: string;
  effect: keyof typeof EFFECTS;
  input: Input;
  run(input: z.infer<z.ZodObject<Input>>, call: ToolCall): Promise<string | CallToolResult['content'][number]>;
}

export const seconds = (byDefault: number) =>
  z.number().positive().max(86_400).optional().describe(`Seconds to wait (default ${byDefault})`);
export const asMs = (given: number | undefined) => given && given * 1000;

function callOf({ mcpReq: { _meta = {}, signal } }: ServerContext): ToolCall {
  const session = MCP_SESSION_KEYS.map((key) => _meta[key]).find((value) => typeof value === 'string');
  // Some agents give their servers none of the pane's variables. The pid alone still shows which pane this is.
  const caller = [process.env.CODEMUX_SESSION_ID, session, process.pid].join('@');
  const origin = { caller, cwd: namedWorkspace(undefined).cwd };
  // Each call has a connection of its own, so the server outlasts a restart of the app, and a cancelled call ends there too.
  const call: ToolCall['call'] = (method, params) =>
    withApp((client) => {
      signal.throwIfAborted();
      const cancelled = new Promise<never>((_, reject) =>
        signal.addEventListener('abort', () => reject(signal.reason)),
      );
      return Promise.race([client.call(method, { ...params, ...origin }), cancelled]);
    });
  return { origin, signal, call };
}

function reportProgress({ mcpReq: { _meta, notify } }: ServerContext): NodeJS.Timeout | undefined {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let progress = 0;
  const report = () => notify({ method: 'notifications/progress', params: { progressToken, progress: ++progress } });
  return setInterval(() => report().catch(() => {}), PROGRESS_EVERY_MS);
}

export function addTool<Input extends z.ZodRawShape>(server: McpServer, name: string, tool: Tool<Input>): void {
  const { description, effect, input, run } = tool;
  const config = { description, annotations: EFFECTS[effect], inputSchema: z.strictObject<z.ZodRawShape>(input) };
  server.registerTool(name, config, async (given, context): Promise<CallToolResult> => {
    const progress = reportProgress(context);
    try {
      const result = await run(given as z.infer<z.ZodObject<Input>>, callOf(context));
      return { content: [typeof result === 'string' ? { type: 'text', text: result } : result] };
    } catch (error) {
      return { content: [{ type: 'text', text: messageOf(error) }], isError: true };
    } finally {
      clearInterval(progress);
    }
  });
}
