// The server that paired devices reach: who gets in, and what each may do.
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { NOT_PAIRED, SIGNED } from '../protocol/device';
import { methods } from '../protocol/methods';
import { expect, test } from './harness';
import { puppet } from './harness/puppet';
import { dial, freePort, http, pairDevice, redeem, sign } from './harness/remote';

const ANSWERING = ['phone.attach', 'phone.ping', 'phone.reply', 'phone.tail', 'question.answer', 'question.release'];

let port = 0;
test.beforeEach(async ({ codemux }) => {
  await codemux.serve();
  port = await freePort();
});

test('a code pairs once and for a while, and only under the names that the user gave', async ({ codemux }) => {
  expect(await codemux.call('remote.get')).toMatchObject({ on: false, bind: '127.0.0.1' });
  const printed = await codemux.cli('remote', 'pair', '--port', String(port));
  expect(printed).toContain('█▀');
  const [, code] = printed.match(new RegExp(`http://127.0.0.1:${port}/#pair=(\\S+)`));

  expect((await http(port, `/pair?code=${code}`)).status).toBe(404);
  const foreign = [{ Host: `other.example:${port}` }, { Origin: 'https://other.example' }, { Origin: 'null' }];
  foreign.push({ Origin: `http://127.0.0.1:${port + 1}` }, { Host: 'phone.example' });
  for (const headers of foreign) expect((await redeem(port, code, headers)).status).toBe(403);
  expect((await http(port, '/pair', { body: { code: 7 } })).status).toBe(400);

  const racing = await Promise.all([redeem(port, code), redeem(port, code.toLowerCase().replaceAll('-', ' '))]);
  expect(racing.map(({ status }) => status).sort()).toEqual([200, 403]);
  const paired = racing.find(({ status }) => status === 200);
  expect(paired.headers['set-cookie']).toBeUndefined();
  const { key } = JSON.parse(paired.text);
  const expired = await codemux.call('remote.pair', { ttl_ms: 0 });
  expect((await redeem(port, expired.code)).text).toContain('wrong, used or expired');

  const file = path.join(codemux.codemuxHome, 'remote.json');
  expect(JSON.stringify(await codemux.call('remote.get'))).not.toContain(key);
  expect(statSync(file).mode & 0o777).toBe(0o600);

  for (const headers of foreign) await expect(dial(port, key, headers)).rejects.toThrow('403');
  await expect(dial(port, null)).rejects.toThrow('403');
  expect(await (await dial(port, 'f'.repeat(64))).closed).toBe(NOT_PAIRED);

  expect((await codemux.call('remote.pair', { url: 'https://phone.example' })).url).toMatch('https://phone.example/#');
  const proxied = await dial(port, key, { Host: 'phone.example', Origin: 'https://phone.example' });
  expect(await proxied.call('phone.attach')).toEqual({ agents: [], questions: [] });
  await expect(dial(port, key, { Host: 'phone.example', Origin: 'http://phone.example' })).rejects.toThrow('403');
});

test('a code is dead once it is replaced, a device is revoked, or the address changes', async ({ codemux }) => {
  await pairDevice(codemux, port);
  const ends = [
    () => codemux.call('remote.pair'),
    () => codemux.cli('remote', 'revoke', 'Pixel'),
    () => codemux.call('remote.on', { url: 'https://phone.example' }),
    async () => {
      port = await freePort();
      await codemux.call('remote.on', { port });
    },
  ];
  for (const end of ends) {
    const { code, expires_at } = await codemux.call('remote.pair', { access: 'full' });
    expect((await codemux.call('remote.get')).unused_code).toEqual({ access: 'full', expires_at });
    await end();
    expect((await redeem(port, code)).status).toBe(403);
  }
  await codemux.call('remote.pair', { access: 'full' });
  expect(await codemux.cli('remote', 'list')).toContain('An unused code (Full control)');
});

test("pairing again replaces the device's own entry, and no other's", async ({ codemux }) => {
  const [old, other] = [await pairDevice(codemux, port, 'full'), await pairDevice(codemux, port)];
  const connected = await dial(port, old);
  const pairAgain = async (proofFor) => {
    const { code } = await codemux.call('remote.pair');
    await http(port, '/pair', { body: { code, name: 'Again', replaces: proofFor(code).toString('hex') } });
    return (await codemux.json('remote', 'list')).map(({ name, access }) => `${name} ${access}`);
  };
  expect(await pairAgain((code) => sign(old, SIGNED.replacement(code)))).toEqual(['Pixel answer', 'Again answer']);
  expect(await connected.closed).toBe(NOT_PAIRED);
  expect(await (await dial(port, old)).closed).toBe(NOT_PAIRED);
  expect(await pairAgain(() => sign(other, SIGNED.keyId))).toHaveLength(3);
});

test('a message that is plain or repeated closes the connection, and has no effect', async ({ codemux }) => {
  const key = await pairDevice(codemux, port, 'full');
  const notify = (text) => JSON.stringify({ method: 'inbox.notify', params: { text, key: text } });
  const [plain, repeating] = [await dial(port, key), await dial(port, key)];
  plain.socket.send(notify('plain'));
  const message = repeating.cipher.encrypt(notify('once'));
  for (const bytes of [message, message, repeating.cipher.encrypt(notify('after'))]) repeating.socket.send(bytes);
  await Promise.all([plain.closed, repeating.closed]);
  expect(await codemux.call('inbox.list')).toMatchObject([{ text: 'once' }]);
});

test('a device that only answers can do nothing else, and an agent cannot pair one', async ({ codemux }) => {
  const agent = await puppet(codemux);
  const shell = await codemux.workspace();
  await agent.prompt();
  const device = await dial(port, await pairDevice(codemux, port));
  expect((await device.call('phone.attach')).agents).toMatchObject([{ id: agent.pane, status: { status: 'working' } }]);

  const typing = { target: agent.pane, pane_id: agent.pane, text: 'x', data: 'x', keys: ['x'] };
  const allowed = [];
  for (const method of Object.keys(methods)) {
    const refusal = await device.call(method, typing).catch(({ message }) => message);
    if (!String(refusal).includes('can only answer')) allowed.push(method);
  }
  expect(allowed.sort()).toEqual(ANSWERING);
  expect(await agent.typed()).toBe('');

  for (const method of ['phone.tail', 'phone.reply'])
    await expect(device.call(method, { pane_id: shell })).rejects.toThrow('can read only');

  const asked = codemux.call('question.ask', { kind: 'text', text: 'Which name?' });
  await codemux.call('settings.update', { sound: true });
  await expect.poll(() => device.events.map(({ event }) => event)).toContain('question');
  const question_id = device.events.find(({ event }) => event === 'question').data.id;
  await device.call('question.answer', { question_id, text: 'Ada' });
  expect((await asked).answer.text).toBe('Ada');
  expect(device.events.filter(({ event }) => !/^(phone|question)/.test(event))).toEqual([]);

  const env = { CODEMUX_SESSION_ID: (await codemux.pane(agent.pane)).terminal_id };
  for (const [command, own] of [
    ['pair', env],
    ['on', env],
    ['pair', { CLAUDECODE: '1' }],
  ]) {
    const { code, stderr } = await codemux.run(['remote', command], { env: own });
    expect([code, stderr]).toEqual([1, expect.stringContaining('an agent may not pair')]);
  }

  const full = await dial(port, await pairDevice(codemux, port, 'full'));
  await full.call('phone.interrupt', { pane_id: agent.pane });
  await expect.poll(agent.typed).toBe('\x1b');
  await expect(full.call('phone.interrupt', { pane_id: shell })).rejects.toThrow('not working');
  for (const method of ['remote.pair', 'app.open']) await expect(full.call(method)).rejects.toThrow('at the computer');
});

/** Echoes its input, and exits at the line `quit`. */
function fakeClaude(codemux) {
  codemux.write('fake/claude', 'while read line && [ "$line" != quit ]; do echo "agent: $line"; done\n');
  return `sh ${path.join(codemux.home, 'fake/claude')}`;
}

test("a device that only answers reads the agent's lines, and none from before or after it", async ({ codemux }) => {
  const key = await pairDevice(codemux, port);
  const pane_id = await codemux.workspace();
  await codemux.shell(pane_id, `seq -f TOKEN%g 3000; ${fakeClaude(codemux)}`);
  await expect.poll(async () => (await codemux.pane(pane_id)).agent).toBe('claude');
  await codemux.call('pane.keys', { target: pane_id, keys: ['h', 'i', 'Enter'] });
  await codemux.expectText(pane_id, 'agent: hi');

  await codemux.cli('quit');
  await codemux.serve();
  const device = await dial(port, key);
  expect(await device.call('phone.tail', { pane_id })).toEqual({ text: 'hi\nagent: hi' });

  await codemux.call('pane.keys', { target: pane_id, keys: [...'quit', 'Enter'] });
  await expect.poll(async () => (await codemux.pane(pane_id)).agent).toBe(null);
  await codemux.call('monitor.start', { target: pane_id });
  await expect(device.call('phone.tail', { pane_id })).rejects.toThrow('more than the agent');
});

test('a device that only answers cannot read an unused code off a pane', async ({ codemux }) => {
  const device = await dial(port, await pairDevice(codemux, port));
  const [pane, other] = [await codemux.workspace(), await codemux.workspace()];
  const read = (pane_id) => device.call('phone.tail', { pane_id });

  await codemux.shell(other, fakeClaude(codemux));
  await codemux.shell(pane, `codemux remote pair; ${fakeClaude(codemux)}`);
  for (const id of [pane, other]) await expect.poll(async () => (await codemux.pane(id)).agent).toBe('claude');
  await codemux.expectText(pane, 'It works once');
  await expect(read(pane)).rejects.toThrow('pairing code');
  await read(other);
  const [, code] = (await codemux.text(pane)).match(/enter (\S+)/);
  await redeem(port, code);
  await read(pane);

  await codemux.call('remote.pair', { access: 'full', ttl_ms: 0 });
  await read(other);
  await codemux.call('remote.pair', { access: 'full' });
  await expect(read(other)).rejects.toThrow('pairing code');
});

test('devices outlive a restart and being turned off, but not their revocation', async ({ codemux }) => {
  const [kept, lost] = [await pairDevice(codemux, port), await pairDevice(codemux, port, 'full')];
  const [, { id }] = await codemux.json('remote', 'list');
  expect((await codemux.run(['remote', 'revoke', 'Pixel'])).stderr).toContain('several devices');

  // It does not hear that it has been cut off, and goes on sending.
  const deaf = await dial(port, lost);
  deaf.socket.pause();
  await codemux.cli('remote', 'revoke', id);
  const late = deaf.call('settings.update', { sound: true });
  deaf.socket.resume();
  await expect(late).rejects.toThrow('closed');
  expect(await deaf.closed).toBe(NOT_PAIRED);
  expect((await codemux.call('window.attach')).settings.sound).toBe(false);

  await codemux.kill();
  await codemux.serve();
  expect(await (await dial(port, lost)).closed).toBe(NOT_PAIRED);
  const device = await dial(port, kept);
  expect((await codemux.call('remote.get')).devices).toMatchObject([{ access: 'answer', connected: true }]);

  const unused = await codemux.call('remote.pair');
  await codemux.cli('remote', 'off');
  await device.closed;
  await expect(dial(port, kept)).rejects.toThrow('ECONNREFUSED');
  await codemux.call('remote.on');
  await (await dial(port, kept)).call('phone.ping');
  expect((await redeem(port, unused.code)).status).toBe(403);
});

test('a port in use and an unsafe address are explained, and change nothing', async ({ codemux }) => {
  const key = await pairDevice(codemux, port);
  const other = createServer().listen(0, '127.0.0.1');
  await once(other, 'listening');
  codemux.cleanUps.push(() => other.close());
  await expect(codemux.call('remote.on', { port: other.address().port })).rejects.toThrow('it is in use');
  await expect(codemux.call('remote.on', { url: 'http://phone.example' })).rejects.toThrow('--insecure-http');
  await (await dial(port, key)).call('phone.ping');

  expect(await codemux.call('remote.on', { url: 'http://phone.example', insecure_http: true })).toMatchObject({
    insecure: true,
  });
  await codemux.call('remote.off');
  expect(await codemux.call('remote.on')).toMatchObject({ insecure: false, port });

  await codemux.cli('quit');
  await once(other.close().listen(port, '127.0.0.1'), 'listening');
  await codemux.serve();
  const { notices } = await codemux.call('window.attach');
  expect(notices.map(({ text }) => text).join()).toContain(
    `Paired devices cannot connect: cannot listen on port ${port}`,
  );
  await once(other.close(), 'close');
  expect(await codemux.call('remote.on')).toMatchObject({ problem: null });
});
