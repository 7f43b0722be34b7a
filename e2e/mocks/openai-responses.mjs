// Scripted stand-in for the OpenAI Responses API, for Codex. Beside the scripts of server.mjs:
//
//   mock:escalate <command>    asks to run it outside the sandbox, which mock:bash and mock:bg stay inside
//   mock:think <thought>       reasons that, then answers
//   mock:plan                  proposes a plan (start in Plan mode)
//   mock:limit [time]          a ChatGPT plan's five-hour limit, until that Unix time
import { call, DONE, defineMock, newId, PLAIN, say, scripted, textOf, usageLimit } from './server.mjs';

const run = (cmd, options) => call('exec_command', { cmd, yield_time_ms: 30_000, ...options });

const SCRIPTS = {
  bash: (command) => run(command),
  bg: (command) => run(command, { yield_time_ms: 500 }),
  think: (thought) => ({ ...PLAIN, thought }),
  plan: () => say('<proposed_plan>\n# Plan\n\n1. Add a greeting.\n</proposed_plan>'),
  escalate: (command) => run(command, { sandbox_permissions: 'require_escalated', justification: 'May I run this?' }),
  limit: usageLimit((resetsAt) => ({
    headers: {
      'x-codex-primary-used-percent': 100,
      'x-codex-primary-window-minutes': 300,
      'x-codex-primary-reset-at': resetsAt,
      'x-codex-secondary-used-percent': 40,
      'x-codex-secondary-window-minutes': 10_080,
      'x-codex-secondary-reset-at': resetsAt && resetsAt + 3 * 86_400,
    },
    body: {
      error: {
        type: 'usage_limit_reached',
        message: 'The usage limit has been reached',
        plan_type: 'plus',
        resets_at: resetsAt,
      },
    },
  })),
};

function pickReply({ input = [], text }) {
  // Side requests, such as the one for the thread's name, ask for JSON.
  if (text?.format?.schema) return say('{"title":"Mock session"}', 0);
  // Codex's own notes are user messages too, in tags.
  const at = input.findLastIndex((item) => item.role === 'user' && !textOf(item).startsWith('<'));
  if (input.slice(at + 1).some((item) => item.type?.endsWith('call_output'))) return DONE;
  return scripted(textOf(input[at] ?? {}), SCRIPTS) ?? PLAIN;
}

async function send(reply, request, out) {
  const { tools = [] } = request;
  const emit = (type, fields) => out.event({ type: `response.${type}`, ...fields });
  const id = newId('resp');
  emit('created', { response: { id } });
  if (reply.thought) {
    const item = { type: 'reasoning', id: newId('rs'), summary: [] };
    emit('output_item.added', { output_index: 0, item });
    emit('reasoning_summary_text.delta', { item_id: item.id, output_index: 0, summary_index: 0, delta: reply.thought });
    const summary = [{ type: 'summary_text', text: reply.thought }];
    emit('output_item.done', { output_index: 0, item: { ...item, summary } });
  }
  if (reply.text) {
    const item = { type: 'message', id: newId('msg'), role: 'assistant', content: [] };
    emit('output_item.added', { output_index: 0, item });
    for await (const delta of out.words(reply)) {
      emit('output_text.delta', { item_id: item.id, output_index: 0, content_index: 0, delta });
    }
    const content = [{ type: 'output_text', text: reply.text }];
    emit('output_item.done', { output_index: 0, item: { ...item, content } });
  }
  for (const [index, [name, input]] of (reply.calls ?? []).entries()) {
    const namespace = tools.find((group) => group.tools?.some((tool) => tool.name === name))?.name;
    const item = { type: 'function_call', call_id: newId('call'), namespace, name, arguments: JSON.stringify(input) };
    emit('output_item.done', { output_index: index, item });
  }
  const { input = 10, cached = 0, output = 5 } = out.mock.tokensFor(request) ?? {};
  const usage = { input_tokens: input, input_tokens_details: { cached_tokens: cached }, output_tokens: output };
  emit('completed', { response: { id, usage: { ...usage, total_tokens: input + output } } });
}

export const startMock = defineMock(import.meta.url, {
  answer(path, request, out) {
    if (path !== '/v1/responses') return 404;
    const reply = pickReply(request);
    if (reply.refusal) return out.refuse(reply.refusal);
    return reply.status ?? send(reply, request, out);
  },
});
