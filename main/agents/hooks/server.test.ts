import { once } from 'node:events';
import { readdirSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { connect } from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { MAX_HOOK_BYTES } from '../../../protocol/limits';
import { listen, sandbox } from './sandbox.fixture';
import { startHookServer } from './server';

/** Posts as the notifier does. A header that is null is left out, and with a null body only the head is sent. */
async function post(box, { body = '{}', headers = {}, ...options } = {}) {
  const [port, secret] = ['active-port', 'secret'].map((name) => box.read(path.join(box.paths.hooks, name)));
  const all = { authorization: `Bearer ${secret.split(' ')[1]}`, 'codemux-session': 'terminal-1', ...headers };
  const sent = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== null));
  const call = request({ host: '127.0.0.1', port, method: 'POST', path: '/hooks/claude', headers: sent, ...options });
  if (body === null) call.flushHeaders();
  else call.end(body);
  const [response] = await once(call, 'response');
  const reply = { status: response.statusCode, text: await text(response) };
  call.destroy();
  return reply;
}

test('publishes its port and a private secret until it is closed', async () => {
  const box = sandbox();
  const server = await listen(box.paths);
  expect(box.read(path.join(box.paths.hooks, 'active-port'))).toBe(String(server.port));
  expect(statSync(path.join(box.paths.hooks, 'secret')).mode & 0o777).toBe(0o600);
  await server.close();
  expect(readdirSync(box.paths.hooks)).toEqual([]);
});

test('leaves the files of a server that has taken over', async () => {
  const box = sandbox();
  const first = await listen(box.paths);
  const second = await listen(box.paths);
  await first.close();
  await post(box);
  expect(second.calls).toHaveLength(1);
});

test('closes although a client is in the middle of a request', async () => {
  const server = await listen(sandbox().paths);
  const client = connect(server.port, '127.0.0.1').on('error', () => {});
  await once(client, 'connect');
  client.resume().write('POST /hooks/claude HTTP/1.1\r\n');
  await server.close();
  await expect.poll(() => client.destroyed).toBe(true);
});

test('accepts a body of exactly the limit', async () => {
  const box = sandbox();
  const { calls } = await listen(box.paths);
  expect((await post(box, { body: '{}'.padEnd(MAX_HOOK_BYTES) })).status).toBe(204);
  expect(calls).toEqual([{ agent: 'claude', terminalId: 'terminal-1', payload: {}, env: {} }]);
});

test('passes on the event, the process and the variables, and takes a call from outside any pane', async () => {
  const box = sandbox();
  const { calls } = await listen(box.paths);
  const headers = { 'codemux-event': 'agentStop', 'codemux-pid': '42', 'codemux-env': 'A=1 EMPTY= B=x-y' };
  await post(box, { headers: { ...headers, 'codemux-session': '' } });
  await post(box, { headers: { 'codemux-pid': '-1' } });
  expect(calls).toMatchObject([{ terminalId: null, event: 'agentStop', pid: 42 }, { pid: undefined }]);
  expect(calls[0].env).toEqual({ A: '1', B: 'x-y' });
});

const TOO_LARGE = '{}'.padEnd(MAX_HOOK_BYTES + 1);

test.each([
  ['no secret', { headers: { authorization: null } }, 403, /secret/],
  ['a wrong secret', { headers: { authorization: 'Bearer guess' } }, 403, /secret/],
  ['a foreign Host', { headers: { host: 'example.test' } }, 403, /Host/],
  ['a foreign Origin', { headers: { origin: 'https://example.test' } }, 403, /Origin/],
  ['bad JSON', { body: '{"a":\n' }, 400, /not valid JSON/],
  ['no body', { body: '' }, 400, /not valid JSON/],
  ['JSON nested too deeply', { body: `{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}` }, 400, /deeper/],
  ['an array', { body: '[]' }, 400, /object/],
  ['null', { body: 'null' }, 400, /object/],
  ['an oversized body before it is sent', { body: null, headers: { 'content-length': 2 ** 30 } }, 413, /at most/],
  ['an oversized body in chunks', { body: TOO_LARGE, headers: { 'transfer-encoding': 'chunked' } }, 413, /large/],
  ['a compressed body', { headers: { 'content-encoding': 'gzip' } }, 415, /encoding/],
  ['another path', { path: '/' }, 404, /\/hooks\/AGENT/],
  ['another method', { method: 'GET', body: '' }, 404, /posted/],
])('refuses %s in one line, and carries on', async (_case, options, status, reason) => {
  const box = sandbox();
  const { calls } = await listen(box.paths);
  const reply = await post(box, options);
  expect(reply).toEqual({ status, text: expect.stringMatching(reason) });
  expect(reply.text).toMatch(/^.+\n$/);
  expect(calls).toEqual([]);
  expect((await post(box)).status).toBe(204);
});

test('survives a listener that throws', async () => {
  const box = sandbox();
  const onHook = ({ payload }) => {
    if (payload.poison) throw new Error('cannot digest');
  };
  const server = await startHookServer({ paths: box.paths, onHook });
  onTestFinished(() => server.close());
  expect(await post(box, { body: '{"poison":true}' })).toEqual({ status: 500, text: 'cannot digest\n' });
  expect((await post(box)).status).toBe(204);
});
