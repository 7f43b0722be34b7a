// Every method of the control socket, with parameters that nearly fit. The app has no PATH and a shell that runs nothing.
import assert from 'node:assert';
import { createConnection } from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import * as z from 'zod';
import { damaged, damages, FUZZ_SCALE, OBSCURE, oddNumber, oddText, seeded } from '../main/system/fuzz.fixture';
import { controlSocket } from '../main/system/home';
import { MAX_LINE_BYTES } from '../protocol/limits';
import { methods } from '../protocol/methods';
import { expect, test } from './harness';
import { freePort } from './harness/remote';

/** These take away what the other methods work on. */
const LAST = ['pane.close', 'workspace.close'];
const NEVER = ['app.quit'];

function valuesOf(schema, known, name = '') {
  const { type, minimum = -1, maximum = 1e308, properties, required = [] } = schema;
  if (schema.anyOf ?? schema.oneOf)
    return fc.oneof(...(schema.anyOf ?? schema.oneOf).map((one) => valuesOf(one, known, name)));
  if (schema.enum ?? schema.const) return fc.constantFrom(...(schema.enum ?? [schema.const]));
  if (type === 'array')
    return fc.array(valuesOf(schema.items, known, name), { minLength: schema.minItems, maxLength: 3 });
  if (type === 'boolean') return fc.boolean();
  if (type === 'null') return fc.constant(null);
  if (type === 'integer' || type === 'number') return fc.oneof(fc.constantFrom(minimum, maximum, 50), oddNumber);
  if (type === 'object' && !properties) return fc.dictionary(oddText, oddText, { maxKeys: 2 });
  if (type === 'object') {
    const fields = Object.entries(properties).map(([key, field]) => {
      const values = valuesOf(field, known, key);
      // Most optional fields exclude one another.
      const absences = required.includes(key) || key === 'target' ? 0 : 2;
      return [key, fc.oneof(values, { weight: absences, arbitrary: fc.constant(undefined) })];
    });
    return fc.record(Object.fromEntries(fields));
  }
  return fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...(known[name] ?? ['text'])) }, oddText);
}

/** Whatever names a file, a process, a program or an address stays inside the test, however it was damaged. */
function confined(params, { project, port }) {
  const { shell, push_url, sync_herdr, bind, pid, ...rest } = params;
  const inside = (typed) => path.join(project, typed.replaceAll('..', '.'));
  for (const key of ['path', 'typed', 'cwd']) if (typeof rest[key] === 'string') rest[key] = inside(rest[key]);
  if (typeof rest.command?.[0] === 'string') rest.command = ['inert', ...rest.command];
  return { ...rest, port, ...(typeof shell === 'boolean' && { shell }) };
}

test('each request gets one reply, which is a result or a clear refusal', async ({ codemux }) => {
  test.setTimeout(test.info().timeout * FUZZ_SCALE);
  const inert = codemux.write('bin/inert', '#!/bin/sh\n[ -t 0 ] && exec /bin/cat\n', 0o755);
  Object.assign(codemux.env, { PATH: path.dirname(inert), SHELL: inert });
  const manifest = { engine: 1, agent: 'inert', command: 'inert', chat: { protocol: 'acp' } };
  codemux.write('.codemux/manifests/inert.json', JSON.stringify(manifest));
  await codemux.serve();
  const place = { project: codemux.project, port: await freePort() };
  await codemux.call('workspace.create', { path: codemux.project });
  await codemux.call('pane.create', { workspace_id: 'w1', chat: 'inert' });
  const panes = await codemux.call('pane.list');
  const [ids, terminals, tabs] = ['pane_id', 'terminal_id', 'tab_id'].map((key) => panes.map((pane) => pane[key]));
  const known = {
    ...{ pane_id: ids, target: ids, caller: terminals, terminal_id: terminals, tab_id: tabs, workspace_id: ['w1'] },
    ...{
      agent: ['claude', 'inert'],
      chat: ['inert'],
      keys: ['Enter', 'C-a', 'y'],
      data: ['iVBORw0KGgo='],
      base: ['0'.repeat(40)],
    },
    ...{ path: ['.'], url: ['https://phone.example'] },
  };

  const served = new Set();
  async function exchange(method, cases) {
    const requests = [
      { method: 'window.attach' },
      ...cases.map(([params, changes]) => ({ method, params: confined(damaged(params, changes ?? []), place) })),
    ].filter((request) => Buffer.byteLength(JSON.stringify(request)) < MAX_LINE_BYTES / 2);
    // Closing this end cancels the waits, so whatever has no reply by the other end's close never gets one.
    const socket = createConnection(controlSocket(codemux.codemuxHome));
    socket.end(requests.map((request, id) => `${JSON.stringify({ id, ...request })}\n`).join(''));
    const lines = (await text(socket)).trim().split('\n');
    const replies = lines.map((line) => JSON.parse(line)).filter((message) => 'id' in message);
    assert.deepEqual(replies.map(({ id }) => id).sort(), [...requests.keys()], `${method} left a request unanswered`);
    for (const { id, error } of replies) {
      if (!error && id > 0) served.add(method);
      if (!error) continue;
      const about = `${method}: ${error.code}: ${error.message.slice(0, 300)}`;
      assert(error.code !== 'internal_error' && !OBSCURE.test(error.message), about);
      assert(error.message.length <= 2000 && !/\p{Cc}/u.test(error.message), about);
    }
  }

  const names = Object.keys(methods).filter((name) => ![...LAST, ...NEVER].includes(name));
  const { seed, numRuns } = seeded(1);
  const turns = [...Array(numRuns).fill(names).flat(), ...LAST];
  for (const [turn, method] of turns.entries()) {
    const schema = z.toJSONSchema(methods[method].params, { io: 'input', unrepresentable: 'any' });
    const one = fc.tuple(valuesOf(schema, known), fc.option(damages, { freq: 2 }));
    const count = Object.keys(schema.properties).length > 0 ? 6 : 1;
    const cases = fc.sample(one, { seed: seed * 100_003 + turn, numRuns: count, unbiased: true });
    await exchange(method, cases).catch((cause) => {
      throw new Error(`FUZZ_SEED=${seed} FUZZ_SCALE=${FUZZ_SCALE}: ${method} ${fc.stringify(cases)}`, { cause });
    });
  }
  expect(served.size).toBeGreaterThan(names.length / 2);
});
