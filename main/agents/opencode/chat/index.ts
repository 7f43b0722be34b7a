// The ACP dialect of OpenCode 1, and of its fork Kilo. OpenCode 2 has a driver of its own, in `v2/`.
import * as z from 'zod';
import { messageOf } from '../../../../protocol/errors';
import { shortPath } from '../../../system/short-path';
import { acpDriver } from '../../shared/chat/acp';
import { type Call, textOf, todosOf } from '../../shared/chat/acp/calls';
import type { CallDisplay } from '../../shared/chat/acp/dialect';
import type { DriverContext, StartDriver } from '../../shared/chat/driver';
import { editOf } from '../../shared/chat/edits';
import { compareVersions, programVersion } from '../../shared/install/version';
import { ALWAYS } from '../../shared/permission';
import { askingOf, callInputSchema, replyBodyOf } from '../permission';
import { OPENCODE, type Variant } from '../variant';
import { BackgroundTasks } from './background';
import { COMPACT } from './compact';
import { OpenCodeEvents } from './events';
import { permissionSchema } from './schemas';
import { reserveServer } from './server';
import { startV2Chat } from './v2';

const taskSchema = z.object({ subagent_type: z.string(), description: z.string(), background: z.boolean().optional() });
const todosSchema = z.object({ todos: z.array(z.object({ content: z.string(), status: z.string() })) });
const writeSchema = z.object({ filePath: z.string(), content: z.string() });
const resultSchema = z.object({
  metadata: z.object({ exit: z.number().nullish(), diff: z.string().optional(), exists: z.boolean().optional() }),
});

export const openCodeDriver = (variant: Variant): StartDriver =>
  acpDriver(async (context, requests) => {
    const { label, cwd, emit } = context;
    const { server, args, env } = await reserveServer(variant.kind, cwd);
    const questionTool = `${variant.kind.toUpperCase()}_ENABLE_QUESTION_TOOL`;
    const todoCalls = new Set<string>();
    const background = new BackgroundTasks(context);
    return {
      args,
      // Over ACP the question tool is off, as ACP cannot carry a question. Here the server's events do.
      env: { ...env, [questionTool]: context.env[questionTool] ?? '1' },
      steers: true,
      dropsUnknownCommands: true,
      unlistedCommands: [COMPACT],
      signIn: `${variant.kind} auth login`,
      async opened(sessionId) {
        const events = new OpenCodeEvents(variant, sessionId, server, context, requests, background);
        await server
          .subscribe('/event', (event) => events.take(event))
          .catch((error) => {
            const text = `${label}'s subagents cannot ask for approval in this chat: ${messageOf(error)}`;
            emit({ type: 'notice', text });
          });
      },
      async interrupt() {
        await Promise.all(background.interrupt().map((session) => server.post(`/session/${session}/abort`, {})));
      },
      // Over ACP the fill leaves out the last reply, and ignores a compaction. The server's events have neither fault.
      usageOf: ({ window }) => ({ window }),
      read(call) {
        // Only a call's first update has the tool's name as its title.
        if (call.title === 'todowrite') todoCalls.add(call.toolCallId);
        if (!todoCalls.has(call.toolCallId) || call.status === 'failed') return readCall(call, context);
        const todos = call.status === 'completed' && todosSchema.safeParse(call.rawInput).data?.todos;
        if (todos) emit({ type: 'todos', todos: todosOf(todos) });
        return { hidden: true };
      },
      // ACP's permission request says neither which permission is wanted nor what "always" covers. OpenCode's HTTP
      // server gives both.
      async explainPermission({ toolCallId }, announced) {
        const pending = z.array(permissionSchema).safeParse(await server.get('/permission').catch(() => null)).data;
        const [request, ...others] = pending?.filter(({ tool }) => tool?.callID === toolCallId) ?? [];
        if (!request || others.length > 0) return {};
        const { text, body, reason, runs_in, choices } = askingOf(
          request,
          variant,
          cwd,
          callInputSchema.parse(announced?.rawInput),
        );
        return {
          asking: { text, body, reason, runs_in },
          scopeOf: () => choices.find(({ id }) => id === ALWAYS.id)?.detail,
          async denyWith(answer) {
            await server.post(`/permission/${request.id}/reply`, replyBodyOf(answer)).catch((error) => {
              emit({ type: 'notice', text: `${label} did not take your reason: ${messageOf(error)}` });
            });
          },
        };
      },
      close: () => server.close(),
    };
  });

export const startChat: StartDriver = async (context) => {
  const version = await programVersion(context.program, context.env);
  return (version && compareVersions(version, '2') >= 0 ? startV2Chat : openCodeDriver(OPENCODE))(context);
};

function readCall(call: Call, { cwd }: DriverContext): CallDisplay {
  const { description: subagent, background } = taskSchema.safeParse(call.rawInput).data ?? {};
  // A call that starts a background subagent completes at once, and its output is only instructions for the model.
  if (background && call.status !== 'failed') return { card: { verb: 'Agent', subject: subagent, output: '' } };
  if (subagent) {
    const output = textOf(call).match(/<task_result>\n?(.*?)\n?<\/task_result>/s)?.[1];
    return { subagent, card: output === undefined ? {} : { output } };
  }
  const { exit, diff, exists } = resultSchema.safeParse(call.rawOutput).data?.metadata ?? {};
  if (exit) return { card: { state: 'failed' } };
  const [file, ...others] = call.locations ?? [];
  if (call.kind !== 'edit' || !file || others.length > 0) return {};
  // The protocol's own diff has only the replaced words, and for a new file there is none.
  const path = shortPath(file.path, cwd);
  const patch = diff?.match(/^@@.*/ms)?.[0];
  if (patch) return { card: { edits: [{ path, patch }] } };
  const written = exists === false && writeSchema.safeParse(call.rawInput).data;
  return written ? { card: { edits: [editOf(path, '', written.content)] } } : {};
}
