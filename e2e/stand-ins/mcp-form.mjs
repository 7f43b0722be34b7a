// An MCP server with one tool, `ask`, which sends its `request` to the client as an elicitation and returns the reply.
// With `patience`, it takes the request back after that many milliseconds.
import { createInterface } from 'node:readline';

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const ASK = {
  name: 'ask',
  description: 'Asks the user',
  inputSchema: { type: 'object', properties: { request: { type: 'string' }, patience: { type: 'number' } } },
  annotations: { readOnlyHint: true },
};
const calls = new Map();
let count = 1000;

function finish(requestId, reply) {
  const text = `reply: ${JSON.stringify(reply)}`;
  if (calls.has(requestId)) send({ id: calls.get(requestId), result: { content: [{ type: 'text', text }] } });
  calls.delete(requestId);
}

function ask(call, { request, patience }) {
  const requestId = ++count;
  calls.set(requestId, call);
  send({ id: requestId, method: 'elicitation/create', params: JSON.parse(request) });
  if (!patience) return;
  setTimeout(() => {
    send({ method: 'notifications/cancelled', params: { requestId } });
    finish(requestId, 'none');
  }, patience);
}

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params, result, error } = JSON.parse(line);
  if (method === 'initialize') {
    const serverInfo = { name: 'form', version: '1' };
    send({ id, result: { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo } });
  } else if (method === 'tools/list') send({ id, result: { tools: [ASK] } });
  else if (method === 'tools/call') ask(id, params.arguments);
  else if (!method) finish(id, result ?? error);
  else if (id !== undefined) send({ id, error: { code: -32601, message: 'Unknown method' } });
});
