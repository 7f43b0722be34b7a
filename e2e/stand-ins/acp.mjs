// An agent's side of the Agent Client Protocol, for the stand-ins. Each line of a prompt that starts with a script's name runs it.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const replies = new Map();
let requests = 0;
let calls = 0;
let sessionId;
let turn;

export const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
export const failure = (code, message) => Object.assign(new Error(message), { code });
export const update = (sessionUpdate, fields) =>
  send({ method: 'session/update', params: { sessionId, update: { sessionUpdate, ...fields } } });
export const say = (text, kind = 'agent_message_chunk') => update(kind, { content: { type: 'text', text } });
export const output = (text) => [{ type: 'content', content: { type: 'text', text } }];

/** Gives the client's whole reply, with its `result` or `error`. */
export function request(method, params) {
  const id = requests++;
  send({ id, method, params });
  return new Promise((resolve) => replies.set(id, resolve));
}

/** Announces a call, and gives the function that updates it. */
export function tool(fields) {
  const toolCallId = `call-${++calls}`;
  update('tool_call', { toolCallId, status: 'in_progress', ...fields });
  return Object.assign((changes) => update('tool_call_update', { toolCallId, ...changes }), { toolCallId });
}

/** Gives the id of the option that was picked, if one was. */
export async function permission({ toolCallId }, options) {
  const { result } = await request('session/request_permission', { sessionId, toolCall: { toolCallId }, options });
  return result.outcome.optionId;
}

/** Until the test writes a file named `release` in the chat's folder, or the signal comes. */
export async function released(signal) {
  while (!existsSync('release') && !signal?.aborted) await sleep(25);
}

export async function serve({ scripts, capabilities, authMethods, offer, methods, commands }) {
  const handlers = {
    initialize: () => ({ protocolVersion: 1, agentCapabilities: capabilities, authMethods }),
    'session/new': () => {
      if (existsSync('signed-out')) throw failure(-32000, 'Authentication required');
      sessionId = randomUUID();
      if (commands) update('available_commands_update', { availableCommands: commands });
      return { sessionId, ...offer() };
    },
    'session/load': (params) => {
      if (existsSync('signed-out')) throw failure(-32000, 'Authentication required');
      if (existsSync('forgetful')) throw failure(-32002, 'No such session.');
      sessionId = params.sessionId;
      say('History, before the reply.');
      setImmediate(say, 'History, after the reply.');
      return offer();
    },
    'session/cancel': () => turn?.abort(),
    'session/prompt': async ({ prompt }) => {
      turn = new AbortController();
      const { signal } = turn;
      const text = prompt.find(({ type }) => type === 'text')?.text ?? '';
      const attached = prompt.filter(({ type }) => type !== 'text');
      const steps = [...text.matchAll(/^(\S+) ?(.*)$/gm)].filter(([, name]) => Object.hasOwn(scripts, name));
      if (steps.length === 0)
        say(`You said: ${text}${attached.map(({ mimeType, name }) => ` (${mimeType ?? name})`).join('')}`);
      for (const [, name, argument] of steps) {
        const stopReason = await scripts[name](argument.replaceAll('\\n', '\n'), { signal, sessionId });
        if (signal.aborted) return { stopReason: 'cancelled' };
        if (typeof stopReason === 'string') return { stopReason };
      }
      return { stopReason: 'end_turn' };
    },
    ...methods,
  };

  async function handle({ id, method, params }) {
    try {
      if (!handlers[method]) throw failure(-32601, 'Method not found');
      const result = await handlers[method](params);
      if (id !== undefined) send({ id, result });
    } catch ({ code = -32603, message }) {
      send({ id, error: { code, message } });
    }
  }

  for await (const line of createInterface({ input: process.stdin })) {
    const message = JSON.parse(line);
    if (message.method) handle(message);
    else replies.get(message.id)(message);
  }
  process.exit();
}
