// Every method of the control socket but `app.quit`, with valid parameters and with some that nearly fit.
// So that random requests can do no harm, the app's shell runs nothing, and its PATH has only git and some stand-ins.
import assert from 'node:assert';
import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { createConnection } from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import * as z from 'zod';
import { damaged, damages, FUZZ_SCALE, OBSCURE, oddNumber, oddText, seeded } from '../main/system/fuzz.fixture';
import { controlSocket } from '../main/system/home';
import { reachApp } from '../main/system/rpc/control-client';
import { MAX_LINE_BYTES } from '../protocol/limits';
import { methods } from '../protocol/methods';
import { shellQuote } from '../protocol/text';
import { ALWAYS_REFUSED, ensurePanes, PREPARATIONS, smallestValueOf, validFields } from './core-fuzz.fixture';
import { expect, ROOT, test } from './harness';
import { freePort } from './harness/remote';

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
  const { shell, editor, push_url, sync_herdr, bind, pid, ...rest } = params;
  const inside = (typed) => path.join(project, typed.replaceAll('..', '.'));
  for (const key of ['path', 'typed', 'cwd']) if (typeof rest[key] === 'string') rest[key] = inside(rest[key]);
  if (typeof rest.command?.[0] === 'string') rest.command = ['inert', ...rest.command];
  return { ...rest, port, ...(typeof shell === 'boolean' && { shell }) };
}

/** Sends one request on a window's connection, and returns its error, or null. */
async function refusalOf(codemux, method, params) {
  const app = await reachApp(codemux.codemuxHome);
  await app.client.call('window.attach', {});
  return app.client
    .call(method, params)
    .then(() => null, String)
    .finally(app.close);
}

/** Sends all the requests at once. Each must get one reply, and each refusal must be clear. */
async function expectClearReplies(codemux, method, paramsOfEach) {
  const requests = [{ method: 'window.attach' }, ...paramsOfEach.map((params) => ({ method, params }))].filter(
    (request) => Buffer.byteLength(JSON.stringify(request)) < MAX_LINE_BYTES / 2,
  );
  // Closing this end cancels the waits, so a request with no reply by the time the app closes its end never gets one.
  const socket = createConnection(controlSocket(codemux.codemuxHome));
  socket.end(requests.map((request, id) => `${JSON.stringify({ id, ...request })}\n`).join(''));
  const lines = (await text(socket)).trim().split('\n');
  const replies = lines.map((line) => JSON.parse(line)).filter((message) => 'id' in message);
  const answered = replies.map(({ id }) => id).sort((a, b) => a - b);
  assert.deepEqual(answered, [...requests.keys()], `${method} left a request unanswered`);
  for (const { error } of replies.filter((reply) => reply.error)) {
    const about = `${method}: ${error.code}: ${error.message.slice(0, 300)}`;
    assert(error.code !== 'internal_error' && !OBSCURE.test(error.message), about);
    assert(error.message.length <= 2000 && !/\p{Cc}/u.test(error.message), about);
  }
}

/** Values that random requests mostly use, by the name of their field. */
function plausibleValues(panes) {
  const all = (key) => panes.map((pane) => pane[key]);
  return {
    ...{ pane_id: all('pane_id'), target: all('pane_id'), tab_id: all('tab_id'), workspace_id: all('workspace_id') },
    ...{ caller: all('terminal_id'), terminal_id: all('terminal_id'), agent: ['claude', 'inert'], chat: ['inert'] },
    ...{ keys: ['Enter', 'C-a', 'y'], data: ['iVBORw0KGgo='], base: ['0'.repeat(40)] },
    ...{ path: ['.'], url: ['https://phone.example'] },
  };
}

test('every method serves a valid request, and gives others a result or a clear refusal @full', async ({ codemux }) => {
  test.setTimeout(test.info().timeout * Math.max(2, FUZZ_SCALE));
  const inert = codemux.write('bin/inert', '#!/bin/sh\n[ -t 0 ] && exec /bin/cat\n', 0o755);
  const manifest = { engine: 1, agent: 'inert', command: 'inert', chat: { protocol: 'acp' } };
  codemux.write('.codemux/manifests/inert.json', JSON.stringify(manifest));
  codemux.write('.codemux/manifests/scripted.json', readFileSync(path.join(ROOT, 'e2e/stand-ins/scripted.json')));
  const scripted = [process.execPath, path.join(ROOT, 'e2e/stand-ins/chat.mjs')].map(shellQuote).join(' ');
  codemux.write('bin/scripted', `#!/bin/sh\nexec ${scripted} "$@"\n`, 0o755);
  codemux.write('.codemux/manifests/quitter.json', JSON.stringify({ engine: 1, agent: 'quitter', prompt_args: [] }));
  codemux.write('bin/quitter', '#!/bin/sh\nexit 1\n', 0o755);
  codemux.repository('code/project');
  codemux.write('code/project/README.md', 'changed\n');
  symlinkSync(execFileSync('which', ['git'], { encoding: 'utf8' }).trim(), path.join(codemux.home, 'bin/git'));
  Object.assign(codemux.env, { PATH: path.dirname(inert), SHELL: inert });
  // Without a desktop, no file manager or editor opens a window.
  Object.assign(codemux.env, { DISPLAY: '', SSH_CONNECTION: 'none' });
  await codemux.serve();
  const place = { project: codemux.project, port: await freePort() };

  const names = Object.keys(methods).filter((name) => name !== 'app.quit');
  const { seed, numRuns } = seeded(1);
  const refusals = {};
  let panes = [];
  for (const [turn, method] of Array(numRuns).fill(names).flat().entries()) {
    const schema = z.toJSONSchema(methods[method].params, { io: 'input', unrepresentable: 'any' });
    const prepareValid = async () => {
      panes = await ensurePanes(codemux, panes);
      const fields = validFields(panes, method);
      return { ...smallestValueOf(schema, fields), ...(await PREPARATIONS[method]?.(codemux, fields)) };
    };
    if (turn < names.length) {
      const refusal = await refusalOf(codemux, method, confined(await prepareValid(), place));
      if (refusal) refusals[method] = refusal;
    }

    // A request may use up what was prepared for it, such as a question, so the damaged copies get their own.
    const valid = await prepareValid();
    const random = fc.tuple(valuesOf(schema, plausibleValues(panes)), fc.option(damages, { freq: 2, nil: [] }));
    const sampling = { seed: seed * 100_003 + turn, unbiased: true };
    const hasFields = Object.keys(schema.properties).length > 0;
    const cases = [
      ...fc.sample(fc.tuple(fc.constant(valid), damages), { ...sampling, numRuns: hasFields ? 3 : 0 }),
      ...fc.sample(random, { ...sampling, numRuns: hasFields ? 6 : 1 }),
    ];
    const paramsOfEach = cases.map(([params, changes]) => confined(damaged(params, changes), place));
    await expectClearReplies(codemux, method, paramsOfEach).catch((cause) => {
      throw new Error(`FUZZ_SEED=${seed} FUZZ_SCALE=${FUZZ_SCALE}: ${method} ${fc.stringify(cases)}`, { cause });
    });
  }
  expect(refusals).toEqual(Object.fromEntries(Object.keys(ALWAYS_REFUSED).map((name) => [name, expect.any(String)])));
});
