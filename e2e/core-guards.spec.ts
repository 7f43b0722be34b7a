// What another user, a web page or a careless client can and cannot do to a running app.
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { createConnection } from 'node:net';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { WebSocket } from 'ws';
import { addPane, addWorkspace, EMPTY_LAYOUT, LAYOUT_VERSION } from '../main/workspaces/layout';
import { expect, test } from './harness';

async function statusCode(url, { body, ...options } = {}) {
  const sent = request(url, { agent: new Agent({ keepAlive: true }), method: body ? 'POST' : 'GET', ...options }).on(
    'error',
    () => {},
  );
  const [response] = await once(sent.end(body), 'response');
  response.destroy();
  return response.statusCode;
}

const opens = (url, options) =>
  new Promise((resolve) => {
    const socket = new WebSocket(url.replace('http', 'ws'), options);
    socket
      .on('error', () => resolve(false))
      .on('open', () => {
        socket.terminate();
        resolve(true);
      });
  });

test('the browser version needs its secret, its own Host and its own Origin', async ({ codemux }) => {
  const url = await codemux.serve();
  const { origin } = new URL(url);
  expect([await statusCode(url), await opens(`${url}socket`, { origin })]).toEqual([200, true]);

  for (const address of [`${origin}/`, `${origin}/index.html`, `${origin}/wrong/`]) {
    expect([await statusCode(address), await opens(`${address}socket`)]).toEqual([403, false]);
  }
  for (const headers of [{ Host: 'example.com' }, { Origin: 'http://example.com' }, { Origin: 'http://127.0.0.1:1' }]) {
    expect([await statusCode(url, { headers }), await opens(`${url}socket`, { headers })]).toEqual([403, false]);
  }
});

test('a hook that is refused changes nothing', async ({ codemux }) => {
  await codemux.serve();
  const pane = await codemux.workspace();
  const hooks = path.join(codemux.codemuxHome, 'hooks');
  const url = `http://127.0.0.1:${readFileSync(path.join(hooks, 'active-port'), 'utf8').trim()}/hooks/claude`;
  const secret = readFileSync(path.join(hooks, 'secret'), 'utf8').split(' ')[1];
  const headers = { Authorization: `Bearer ${secret}`, 'Codemux-Session': (await codemux.pane(pane)).terminal_id };
  const payload = { hook_event_name: 'UserPromptSubmit', session_id: 'A' };
  const body = JSON.stringify(payload);

  for (const refused of [
    { body, headers: { ...headers, Authorization: '' } },
    { body, headers: { ...headers, Host: 'example.com' } },
    { body, headers: { ...headers, Origin: 'http://example.com' } },
    { body: body.slice(0, -1), headers },
    { body: JSON.stringify({ ...payload, prompt: 'x'.repeat(9 * 2 ** 20) }), headers },
  ]) {
    expect(await statusCode(url, refused)).toBeGreaterThanOrEqual(400);
  }
  await statusCode(url, { body, headers: { ...headers, 'Codemux-Session': 'term_unknown' } });
  expect((await codemux.json('explain', pane)).evidence).toEqual([]);
  await statusCode(url, { body, headers });
  expect(await codemux.status(pane)).toBe('working');
});

test('rubbish on the control socket gets a refusal, and disturbs nobody', async ({ codemux }) => {
  await codemux.serve();
  const socket = createConnection((await codemux.json('paths')).socket).on('error', () => {});
  const replies = createInterface(socket)[Symbol.asyncIterator]();
  const refusalOf = async (line) => {
    socket.write(`${line}\n`);
    return JSON.parse((await replies.next()).value).error?.message;
  };
  expect(await refusalOf('{"id":')).toContain('not valid JSON');
  expect(await refusalOf('[]')).toContain('must be an object');
  expect(await refusalOf('{"id":1,"method":"constructor"}')).toContain('unknown method');
  expect(await refusalOf('{"id":1,"method":"a\\u001b[2J\\nb"}')).toBe('unknown method "a [2J b"');
  expect(await refusalOf('{"id":1,"method":"pane.text","params":{"lines":"many"}}')).toContain('lines');
  expect(await refusalOf(`${'['.repeat(65)}${']'.repeat(65)}`)).toContain('64 levels');
  expect(await refusalOf('{"id":1,"method":"app.health"}')).toBeUndefined();
  expect(await refusalOf('x'.repeat(2 ** 20 + 1))).toContain('1 MiB');
  socket.destroy();
  await codemux.cli('health');
});

test('the 501st pane is refused @full', async ({ codemux }) => {
  const layout = structuredClone(EMPTY_LAYOUT);
  const { id } = addWorkspace(layout, { name: null, project: 'p', path: codemux.project, worktree_of: null });
  for (let count = 0; count < 500; count++) addPane(layout, id, { name: null });
  codemux.write('.codemux/layout.json', JSON.stringify({ version: LAYOUT_VERSION, ...layout }));
  // A pane whose shell cannot start counts like any other, and costs no process.
  codemux.write('.codemux/settings.json', '{"shell": "/no/such/shell"}');
  await codemux.serve();
  await expect.poll(async () => (await codemux.pane('w1:p500')).ended).toContain('/no/such/shell');
  await codemux.call('settings.update', { shell: '' });
  expect(await codemux.run(['pane', 'new'])).toMatchObject({ code: 1, stderr: expect.stringContaining('500 panes') });
  await codemux.cli('pane', 'close', 'w1:p1');
  expect(await codemux.json('pane', 'new')).toEqual({ pane_id: 'w1:p501' });
});

test('a pane whose shell cannot start, and an agent whose manifest is faulty, fail with the cause', async ({
  codemux,
}) => {
  codemux.write('.codemux/manifests/mine.json', '{\n"engine": 1\n"agent": "mine"}');
  await codemux.serve();
  await codemux.workspace();
  const failing = (pattern) => ({ code: 1, stdout: '', stderr: expect.stringMatching(pattern) });

  await codemux.call('settings.update', { shell: '/no/such/shell' });
  for (const kind of ['pane', 'workspace']) {
    expect(await codemux.run([kind, 'new'])).toMatchObject(failing(/\/no\/such\/shell is not an executable/));
  }
  expect(await codemux.json('pane', 'list')).toHaveLength(1);

  await codemux.call('settings.update', { shell: codemux.write('shell', '#!/no/such/interpreter\n', 0o755) });
  expect(await codemux.run(['pane', 'new'])).toMatchObject(failing(/w1:p2 .*nothing runs in it: The shell exited/));

  const skipped = failing(/^codemux: no manifest that could be read names "mine".*mine\.json: line 3.*\n$/);
  expect(await codemux.run(['replay', '--agent', 'mine', '-'])).toMatchObject(skipped);
  expect(await codemux.run(['pane', 'new', '--chat', 'mine'])).toMatchObject(skipped);
});

test("everything in the home is the user's alone", async ({ codemux }) => {
  await codemux.serve();
  await codemux.workspace();
  const entries = ['.', ...readdirSync(codemux.codemuxHome, { recursive: true })];
  expect(entries).toContain('layout.json');
  expect(
    entries.filter((name) => statSync(path.join(codemux.codemuxHome, name), { throwIfNoEntry: false })?.mode & 0o077),
  ).toEqual([]);
});

test('a home has one app, however many start at once, and a port in use is named', async ({ codemux }) => {
  const starts = Array.from({ length: 4 }, () => codemux.run(['serve']));
  const refusals = [];
  for (const start of starts) start.then((outcome) => refusals.push(outcome));
  await expect
    .poll(() => refusals)
    .toMatchObject(Array(3).fill({ code: 1, stderr: expect.stringContaining('already running') }));
  await expect.poll(async () => (await codemux.run(['health'])).code).toBe(0);

  const { hook_port } = await codemux.json('health');
  const other = await codemux.run(['serve', '--port', String(hook_port)], {
    env: { CODEMUX_HOME: path.join(codemux.root, 'other') },
  });
  expect(other).toMatchObject({ code: 1, stderr: expect.stringContaining('it is in use') });
});
