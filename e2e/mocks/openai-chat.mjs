// Scripted stand-in for the OpenAI chat completions API, for OpenCode, Kilo, Pi, Copilot, Qwen Code and Cline. Their
// tools differ, so a script goes by those that the request offers. Beside the scripts of server.mjs:
//
//   mock:ask                 a question to the user, Red or Blue
//   mock:agent <prompt>      OpenCode's or Kilo's subagent; the prompt may be another mock: line
//   mock:bgagent <prompt>    the same, in the background
//   mock:limit [time]        the five-hour limit of an OpenCode Go plan, until that Unix time
import { call, DONE, defineMock, newId, PLAIN, QUESTION, say, scripted, textOf, usageLimit } from './server.mjs';

const usageOf = ({ input = 20, cached = 0, output = 5 } = {}) => ({
  prompt_tokens: input,
  prompt_tokens_details: { cached_tokens: cached },
  completion_tokens: output,
  total_tokens: input + output,
});

/** Undefined when the tool is not on offer. */
const parametersOf = ({ tools }, name) =>
  tools.find((tool) => tool.function?.name === name)?.function.parameters.properties;

const task = (prompt, request, options) =>
  parametersOf(request, 'subagent')
    ? call('subagent', { description: 'Look around', agent: 'general', prompt, ...options })
    : call('task', { description: 'Look around', subagent_type: 'general', prompt, ...options });

function ask(_, request) {
  const copilots = parametersOf(request, 'ask_user');
  if (!copilots) return call('question', { questions: [QUESTION] });
  const { question, header: title, options } = QUESTION;
  const choices = options.map(({ label }) => label);
  const requestedSchema = { properties: { colour: { type: 'string', title, enum: choices } } };
  return call('ask_user', copilots.requestedSchema ? { message: question, requestedSchema } : { question, choices });
}

const SCRIPTS = {
  bash: (command, request) => {
    if (parametersOf(request, 'shell')) return call('shell', { command });
    const patience = parametersOf(request, 'bash')?.initial_wait && { initial_wait: 120 };
    return call('bash', { command, description: 'Run a command', ...patience });
  },
  bg: (command, request) => {
    if (parametersOf(request, 'shell')) return call('shell', { command, background: true });
    return parametersOf(request, 'background_process')
      ? call('background_process', { action: 'start', command, description: 'Background job' })
      : call('bash', { command, description: 'Background job', mode: 'async' });
  },
  ask,
  limit: usageLimit((resetsAt) => ({
    headers: { 'retry-after': resetsAt && Math.ceil(resetsAt - Date.now() / 1000) },
    body: {
      type: 'error',
      error: { type: 'GoUsageLimitError', message: 'Usage limit reached' },
      metadata: { limitName: '5 hour' },
    },
  })),
  agent: (prompt, request) => task(prompt, request),
  bgagent: (prompt, request) => task(prompt, request, { background: true }),
};

const qwenAgent = (prompt, run_in_background) =>
  call('agent', { description: 'Look around', subagent_type: 'general-purpose', prompt, run_in_background });

const QWEN_SCRIPTS = {
  bash: (command) => call('run_shell_command', { command, description: 'Run a command' }),
  bg: (command) => call('run_shell_command', { command, description: 'Background job', is_background: true }),
  ask: () => call('ask_user_question', { questions: [{ ...QUESTION, multiSelect: false }] }),
  agent: (prompt) => qwenAgent(prompt, false),
  bgagent: (prompt) => qwenAgent(prompt, true),
};

const CLINE_SCRIPTS = {
  bash: (command) => call('run_commands', { commands: [command] }),
  ask: () => call('ask_question', { question: QUESTION.question, options: QUESTION.options.map(({ label }) => label) }),
  agent: (task) => call('spawn_agent', { systemPrompt: 'Look around', task }),
};

function scriptsFor(request) {
  if (parametersOf(request, 'run_shell_command')) return QWEN_SCRIPTS;
  return parametersOf(request, 'run_commands') ? CLINE_SCRIPTS : SCRIPTS;
}

/** Cline wraps each prompt in a tag. */
const promptOf = (message = {}) => textOf(message).replace(/<\/?user_input[^>]*>/g, '\n');

/** OpenClaw follows each prompt with a message of its own. */
const isPrompt = (message) => message.role === 'user' && !textOf(message).startsWith('<<<BEGIN_OPENCLAW');

function pickReply(request) {
  const { messages = [], tools = [] } = request;
  // Side requests, such as the one for the session title, offer no tools.
  if (tools.length === 0) return say('Mock session', 0);
  const at = messages.findLastIndex(isPrompt);
  if (messages.slice(at + 1).some(({ role }) => role === 'tool')) return DONE;
  return scripted(promptOf(messages[at]), scriptsFor(request), request) ?? PLAIN;
}

async function send(reply, request, out) {
  const { model, stream } = request;
  const usage = usageOf(out.mock.tokensFor(request));
  const head = { id: newId('chatcmpl'), created: Math.floor(Date.now() / 1000), model };
  const finish_reason = reply.calls ? 'tool_calls' : 'stop';
  const tool_calls = reply.calls?.map(([name, input], index) => ({
    index,
    id: newId('call'),
    type: 'function',
    function: { name, arguments: JSON.stringify(input) },
  }));
  if (!stream) {
    const message = { role: 'assistant', content: reply.text ?? null, tool_calls };
    return out.json({
      ...head,
      object: 'chat.completion',
      choices: [{ index: 0, message, finish_reason }],
      usage,
    });
  }

  const emit = (choice, usage) =>
    out.event({ ...head, object: 'chat.completion.chunk', choices: [{ index: 0, ...choice }], usage });
  emit({ delta: { role: 'assistant', tool_calls } });
  for await (const content of out.words(reply)) emit({ delta: { content } });
  emit({ delta: {}, finish_reason }, usage);
  out.event('[DONE]');
}

export const startMock = defineMock(import.meta.url, {
  answer(path, request, out) {
    if (path !== '/v1/chat/completions') return 404;
    const reply = pickReply(request);
    if (reply.refusal) return out.refuse(reply.refusal);
    return reply.status ?? send(reply, request, out);
  },
});
