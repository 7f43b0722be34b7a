// Test devices for the remote server: a WebSocket client with no page, and a phone-sized Chromium.
import { createHmac, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { chromium, expect } from '@playwright/test';
import { WebSocket } from 'ws';
import { Client } from '../../protocol/client';
import { DEVICE_PROTOCOL, SIGNED } from '../../protocol/device';
import { createCipher } from '../../protocol/device-cipher';
import { CHROMIUM } from './index';

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Sends an HTTP request to a loopback port. Unlike `fetch`, it can set any Host header. */
export async function http(port, path, { body, headers } = {}) {
  const options = { host: '127.0.0.1', port, path, method: body ? 'POST' : 'GET', agent: false };
  const sent = request({ ...options, headers: { 'Content-Type': 'application/json', ...headers } });
  const [response] = await once(sent.end(body && JSON.stringify(body)), 'response');
  return { status: response.statusCode, headers: response.headers, text: await text(response) };
}

export const redeem = (port, code, headers) => http(port, '/pair', { body: { code, name: 'Pixel' }, headers });

export async function pairDevice(codemux, port, access = 'answer') {
  const { code } = await codemux.call('remote.pair', { port, access });
  return JSON.parse((await redeem(port, code)).text).key;
}

export const sign = (key, text) => createHmac('sha256', Buffer.from(key, 'hex')).update(text).digest();

/** Resolves once the server has accepted the key, or has closed the socket. */
export async function dial(port, key, headers) {
  const nonce = randomBytes(32).toString('hex');
  const query = key ? `?key_id=${sign(key, SIGNED.keyId).toString('hex')}&nonce=${nonce}` : '';
  const socket = new WebSocket(`ws://127.0.0.1:${port}/socket${query}`, DEVICE_PROTOCOL, { headers });
  const closed = new Promise((resolve) => socket.on('close', resolve));
  const [serverNonce] = await once(socket, 'message');
  const cipher = createCipher(sign(key, SIGNED.session(nonce, String(serverNonce))), 'device');
  const events = [];
  const client = new Client(
    (message) => socket.send(cipher.encrypt(JSON.stringify(message))),
    (event) => events.push(event),
  );
  socket.on('message', (data) => {
    const text = cipher.decrypt(data);
    if (text) client.receive(JSON.parse(text));
  });
  socket.on('close', () => client.failPending(new Error('closed')));
  socket.send(cipher.encrypt(''));
  await Promise.race([once(socket, 'message'), closed]);
  return { socket, cipher, events, closed, call: (method, params = {}) => client.call(method, params) };
}

/** Adds the fixture `phone`, a blank page. Its errors and policy violations fail the test. */
export const withPhone = (test) =>
  test.extend({
    phone: async ({ chromiumBrowser }, use) => {
      const browser = chromiumBrowser ?? (await chromium.launch(CHROMIUM));
      const context = await browser.newContext({
        viewport: { width: 390, height: 844 },
        isMobile: true,
        hasTouch: true,
      });
      const page = await context.newPage();
      const faults = [];
      page.on('pageerror', (error) => faults.push(error.stack));
      page.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
      await use(page);
      await (chromiumBrowser ? context : browser).close();
      expect(faults).toEqual([]);
    },
  });

export async function pairPhone(phone, url) {
  await phone.goto(url);
  await phone.getByRole('button', { name: 'Pair this device' }).tap();
  await expect(phone.getByRole('heading', { name: 'Codemux', exact: true })).toBeVisible();
}
