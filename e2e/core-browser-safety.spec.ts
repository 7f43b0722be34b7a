// What a page in a workspace's browser cannot reach, and who can attach to that browser.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { pathToFileURL } from 'node:url';
import { WebSocket } from 'ws';
import { expect, ROOT, test } from './harness';
import { attachToBrowser, browserProcesses, serveSite } from './harness/browser';
import { needs } from './harness/needs';
import { dial, freePort, pairDevice } from './harness/remote';

const SPELLINGS = ['127.0.0.1', 'localhost', '127.1', '2130706433', 'app.localhost', '[::ffff:127.0.0.1]'];

test.beforeEach(() => needs('chromium'));

async function start(codemux) {
  const site = await serveSite(codemux, {
    '/': '<h1>Shop</h1>',
    '/to': ({ url }, response) => response.writeHead(302, { Location: decodeURIComponent(url.split('?')[1]) }).end(),
  });
  await codemux.serve();
  await codemux.workspace();
  const tool = await attachToBrowser(codemux, 'w1');
  await tool.page.goto(site.url);
  return { site, ...tool };
}

/** Runs in the page or a worker. A `no-cors` request resolves for any answer, even a refusal. */
const answers = (url) =>
  fetch(url, { mode: 'no-cors' }).then(
    () => true,
    () => false,
  );
const opens = (url) =>
  new Promise((resolve) =>
    Object.assign(new globalThis.WebSocket(url), { onopen: () => resolve(true), onerror: () => resolve(false) }),
  );

async function isAdmitted(url, options) {
  const socket = new WebSocket(url, options);
  return once(socket, 'open').then(
    () => socket.close() ?? true,
    () => false,
  );
}

test('a page reaches its own server, and none of Codemux’s, under any name', async ({ codemux }) => {
  const { site, page, endpoint } = await start(codemux);
  const keepers = `${codemux.codemuxHome}/hooks/keepers`;
  const keeperPort = readFileSync(`${keepers}/${readdirSync(keepers)[0]}`, 'utf8').split(' ')[1];
  const { hook_port } = await codemux.call('app.health');
  const ports = [new URL(codemux.url).port, hook_port, keeperPort, new URL(endpoint).port];
  const reached = (port) =>
    page.evaluate(
      `Promise.all(${JSON.stringify(SPELLINGS)}.map((host) => (${answers})('http://' + host + ':${port}/')))`,
    );
  expect(await reached(site.port)).toEqual(SPELLINGS.map(() => true));
  for (const port of ports) expect(await reached(port)).toEqual(SPELLINGS.map(() => false));

  expect(await page.evaluate(answers, `${site.url}/?next=http://localhost:${hook_port}/`)).toBe(true);
  expect(await page.evaluate(answers, `${site.url}/to?${encodeURIComponent(codemux.url)}`)).toBe(false);
  const sockets = [endpoint, ...SPELLINGS.map((host) => codemux.url.replace('http://127.0.0.1', `ws://${host}`))];
  for (const url of sockets) {
    expect(await page.evaluate(`(${opens})('${url}')`)).toBe(false);
  }
  // The browser stopped them. A server that refuses a handshake gives another message.
  const logged = async () => (await codemux.call('browser.console', { workspace_id: 'w1' })).map(({ text }) => text);
  await expect
    .poll(async () => (await logged()).filter((text) => /^WebSocket.*NOT_RESOLVED/.test(text)))
    .toHaveLength(sockets.length);
  await expect(codemux.call('browser.open', { workspace_id: 'w1', url: codemux.url })).rejects.toThrow("Codemux's own");
});

test('no redirect, pop-up, frame or worker reaches the window or a file @full', async ({ codemux }) => {
  const { site, page, context } = await start(codemux);
  const file = pathToFileURL(codemux.write('private.txt', 'Private')).href;
  const isErrorPage = (frame) => expect.poll(() => frame.url()).toMatch(/^chrome-error:/);

  const [popUp] = await Promise.all([context.waitForEvent('page'), page.evaluate(`void open('${codemux.url}')`)]);
  await isErrorPage(popUp);
  await page.setContent(`<iframe src="${codemux.url}"></iframe>`);
  await isErrorPage(page.frames()[1]);
  const [worker] = await Promise.all([
    page.waitForEvent('worker'),
    page.evaluate('void new Worker(URL.createObjectURL(new Blob([""])))'),
  ]);
  expect(await worker.evaluate(answers, site.url)).toBe(true);
  for (const url of [codemux.url, file]) {
    expect(await worker.evaluate(answers, url)).toBe(false);
    await expect(popUp.goto(`${site.url}/to?${encodeURIComponent(url)}`)).rejects.toThrow(/net::ERR_/);
    await isErrorPage(popUp);
  }
  for (const url of [file, `view-source:${file}`, 'chrome://version']) {
    await expect(page.goto(url)).rejects.toThrow('only http and https');
    await expect(codemux.call('browser.open', { workspace_id: 'w1', url })).rejects.toThrow('not an http or https');
  }
});

test('a server that starts after the browser is kept from pages too, and devices get no address @full', async ({
  codemux,
}) => {
  const { page } = await start(codemux);
  const port = await freePort();
  const answering = await dial(port, await pairDevice(codemux, port));
  const full = await dial(port, await pairDevice(codemux, port, 'full'));
  expect(await page.evaluate(answers, `http://127.0.0.1:${port}/`)).toBe(false);
  const query = `key_id=${'0'.repeat(64)}&nonce=${'0'.repeat(64)}`;
  expect(await page.evaluate(`(${opens})('ws://127.0.0.1:${port}/socket?${query}')`)).toBe(false);

  for (const method of ['browser.status', 'browser.close', 'browser.endpoint', 'browser.snapshot']) {
    await expect(answering.call(method, { workspace_id: 'w1' })).rejects.toThrow('can only answer');
  }
  await expect(full.call('browser.endpoint', { workspace_id: 'w1' })).rejects.toThrow('a paired device cannot');
  expect(await full.call('browser.status', { workspace_id: 'w1' })).toMatchObject({ open: true });
});

test('the endpoint takes only its workspace’s secret, and keeps its address through a restart @full', async ({
  codemux,
}) => {
  const { site, endpoint } = await start(codemux);
  await codemux.workspace(codemux.folder('other'));
  const { url: other } = await codemux.call('browser.endpoint', { workspace_id: 'w2' });
  const { origin, port } = new URL(endpoint);
  for (const url of [origin, `${endpoint}0`, endpoint.replace('/w1/', '/w2/'), `${origin}/w3/0`]) {
    expect(await isAdmitted(url), url).toBe(false);
  }
  expect(await isAdmitted(endpoint, { origin: site.url })).toBe(false);
  expect(await isAdmitted(endpoint, { headers: { Host: `elsewhere.test:${port}` } })).toBe(false);
  expect((await fetch(`http://127.0.0.1:${port}/json/version`)).status).toBe(403);
  await codemux.call('workspace.close', { workspace_id: 'w2' });
  expect(await isAdmitted(other)).toBe(false);
  expect(browserProcesses(codemux, 'w2')).toEqual([]);

  await codemux.kill();
  await codemux.serve();
  expect(await isAdmitted(endpoint)).toBe(true);

  await codemux.kill();
  const squatter = createServer();
  codemux.cleanUps.push(() => squatter.close());
  // The killed app's last thread may still hold the port.
  await expect(() => once(squatter.listen(Number(port), '127.0.0.1'), 'listening')).toPass();
  await codemux.serve();
  const { url: moved } = await codemux.call('browser.endpoint', { workspace_id: 'w1' });
  expect(await isAdmitted(moved)).toBe(true);
  expect(await isAdmitted(endpoint.replace(port, new URL(moved).port))).toBe(false);
});

test('tools share the page, and one that sends nonsense or closes the browser ends only itself @full', async ({
  codemux,
}) => {
  const { site, page, endpoint } = await start(codemux);
  const second = await attachToBrowser(codemux, 'w1');
  await second.page.evaluate('document.body.append("Seen by both")');
  await second.page.setViewportSize({ width: 400, height: 600 });
  await second.browser.close();

  const socket = new WebSocket(endpoint);
  await once(socket, 'open');
  const ask = async (text) =>
    JSON.parse(String((await Promise.all([once(socket, 'message'), socket.send(text)]))[0][0]));
  expect(await ask('{')).toMatchObject({ error: { code: -32600 } });
  expect(await ask('{"id":1,"method":"Page.reload","sessionId":"none"}')).toMatchObject({ id: 1, error: {} });
  const closed = once(socket, 'close');
  expect(await ask('{"id":2,"method":"Browser.close"}')).toEqual({ id: 2, result: {} });
  await closed;

  await expect(page.getByText('Seen by both')).toBeVisible();
  await expect.poll(() => page.evaluate('[innerWidth, innerHeight]')).toEqual([400, 600]);
  expect(await codemux.call('browser.status', { workspace_id: 'w1' })).toMatchObject({
    url: `${site.url}/`,
    live: true,
  });
});

test('a tool cannot write the user’s files, or get past the check of addresses @full', async ({ codemux }) => {
  const { browser, context, page, site } = await start(codemux);
  const [root, tab] = [await browser.newBrowserCDPSession(), await context.newCDPSession(page)];
  const { targetId } = (await tab.send('Target.getTargetInfo')).targetInfo;
  const download = { behavior: 'allow', downloadPath: codemux.home };
  for (const [session, method, params] of [
    [root, 'Browser.setDownloadBehavior', download],
    [tab, 'Page.setDownloadBehavior', download],
    [root, 'Target.exposeDevToolsProtocol', { targetId }],
    [root, 'Target.sendMessageToTarget', { targetId, message: '{}' }],
    [root, 'PWA.install', { manifestId: site.url }],
    [root, 'Extensions.loadUnpacked', { path: codemux.project }],
  ]) {
    await expect(session.send(method, params), method).rejects.toThrow("Codemux's browser");
  }
  await page.setContent('<a href="data:,1" download="a.csv">Save</a>');
  const [saved] = await Promise.all([page.waitForEvent('download'), page.click('a')]);
  expect(readFileSync(await saved.path(), 'utf8')).toBe('1');
});

test('a tool that is stopped, as by Ctrl+Z, does not hold new tabs for good @full', async ({ codemux }) => {
  const { site, page, endpoint } = await start(codemux);
  const script = `require('playwright-core').chromium.connectOverCDP('${endpoint}').then(() => console.log('attached'))`;
  const tool = spawn(process.execPath, ['-e', script], { cwd: ROOT, env: codemux.env });
  codemux.cleanUps.push(() => tool.kill('SIGKILL'));
  await once(tool.stdout, 'data');
  tool.kill('SIGSTOP');
  await page.evaluate(`void open('${site.url}/?popup', '', 'noopener')`);
  await expect.poll(() => site.requests, { timeout: 15_000 }).toContain('/?popup');
  // The tool that answers stays attached.
  await expect(page.getByText('Shop')).toBeVisible();
});
