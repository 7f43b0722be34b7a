// A device's key: what another program on Codemux's port learns of it, and that a released pairing is kept.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { WebSocket, WebSocketServer } from 'ws';
import { NOT_PAIRED } from '../protocol/device';
import { test as base, expect } from './harness';
import { freePort, pairPhone, withPhone } from './harness/remote';

const test = withPhone(base);
const savedIn = (codemux) => JSON.parse(readFileSync(`${codemux.codemuxHome}/remote.json`, 'utf8'));
const expectConnected = (codemux, devices) => expect.poll(() => codemux.json('remote', 'list')).toMatchObject(devices);

/** Listens in Codemux's place, notes the first connection's request and proof, and says that the device is revoked. */
async function standIn(port) {
  const server = createServer((_request, response) => response.setHeader('Content-Type', 'text/html').end('Other'));
  const sockets = new WebSocketServer({ server });
  server.listen(port, '127.0.0.1');
  const [socket, { url, rawHeaders }] = await once(sockets, 'connection');
  socket.send('0'.repeat(64));
  const [proof] = await once(socket, 'message');
  socket.close(NOT_PAIRED);
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url, proof, close, heard: [url, ...rawHeaders, proof.toString('hex')].join() };
}

test('a released pairing is kept, and another listener gets nothing to use @browser', async ({ codemux, phone }) => {
  const [port, secret] = [await freePort(), 'ab'.repeat(32)];
  const key = createHash('sha256').update(secret).digest('hex');
  const device = { id: 'd-1', name: 'Pixel', access: 'full', paired_at: 1 };
  const address = { bind: '127.0.0.1', port, public_url: null };
  const devices = [{ ...device, secret_sha256: key, last_seen_at: 1 }];
  codemux.write('.codemux/remote.json', JSON.stringify({ version: 1, on: true, address, devices }));
  await codemux.serve();
  await phone.goto(`http://127.0.0.1:${port}/`);
  const stored = JSON.stringify({ secret, access: 'full' });
  await phone.evaluate((item) => localStorage.setItem('codemux.device.v1', item), stored);
  await phone.reload();
  await expectConnected(codemux, [{ ...device, connected: true }]);
  expect(savedIn(codemux)).toMatchObject({ version: 2, devices: [{ ...device, key }] });

  await codemux.call('remote.off');
  const other = await standIn(port);
  codemux.cleanUps.push(other.close);
  for (const hidden of [secret, key]) expect(other.heard).not.toContain(hidden);
  await expect(phone.getByRole('heading', { name: 'This device was revoked' })).toBeVisible();

  await phone.reload();
  const found = await phone.evaluate(async () => {
    const resultOf = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await resultOf(indexedDB.open('keyval-store'));
    const [{ key }] = await resultOf(database.transaction('keyval').objectStore('keyval').getAll());
    return [localStorage.length, await crypto.subtle.exportKey('raw', key).catch(({ message }) => message)];
  });
  expect(found).toEqual([0, expect.stringContaining('not extractable')]);

  other.close();
  await codemux.call('remote.on');
  const replay = new WebSocket(`ws://127.0.0.1:${port}${other.url}`);
  const replies = [];
  replay.on('message', (data) => replies.push(data) === 1 && replay.send(other.proof));
  await once(replay, 'close');
  expect(replies).toHaveLength(1);

  await phone.reload();
  await expectConnected(codemux, [{ ...device, connected: true }]);
});

test('a page without Web Crypto pairs, and pairing again replaces its entry @browser', async ({ codemux, phone }) => {
  await phone.addInitScript(() => {
    Object.defineProperty(window, 'isSecureContext', { value: false });
    delete Crypto.prototype.subtle;
  });
  await codemux.serve();
  const port = await freePort();
  for (const access of ['full', 'answer']) {
    await pairPhone(phone, (await codemux.call('remote.pair', { port, access })).url);
    await expectConnected(codemux, [{ access, connected: true }]);
  }
});
