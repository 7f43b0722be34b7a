// A workspace's browser as a process: what it keeps, when it ends, and what it says when it cannot run.
import { existsSync, mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { holdersOf, listeners } from '../main/system/processes';
import { expect, test } from './harness';
import { attachToBrowser, browserProcesses, serveSite } from './harness/browser';
import { needs } from './harness/needs';

const PAGES = {
  // The cookie has no expiry, so a browser would forget it when it exits.
  '/login': (_, response) =>
    response.writeHead(302, { 'Set-Cookie': 'user=ada; HttpOnly', Location: '/account' }).end(),
  '/account': ({ headers }, response) => response.end(`Signed in as ${headers.cookie ?? 'nobody'}`),
  '/unsaved': '<textarea autofocus></textarea><script>onbeforeunload = (event) => event.preventDefault()</script>',
  '/staging': ({ headers }, response) =>
    headers.authorization === `Basic ${btoa('ada:a:b')}`
      ? response.end('Signed in')
      : response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="Staging"' }).end(),
  '/report': (_, response) => response.writeHead(200, { 'Content-Disposition': 'attachment; filename=a.csv' }).end('1'),
};

test.beforeEach(() => needs('chromium'));

async function start(codemux) {
  const site = await serveSite(codemux, PAGES);
  await codemux.serve();
  const { workspace_id } = await codemux.call('workspace.create', { path: codemux.project });
  return { site, workspace_id };
}

const open = (codemux, workspace_id, url) => codemux.call('browser.open', { workspace_id, url });
const status = (codemux, workspace_id) => codemux.call('browser.status', { workspace_id });
const ended = (codemux) => expect.poll(() => browserProcesses(codemux), { intervals: [50] }).toEqual([]);
const savedTabs = (codemux) => JSON.parse(readFileSync(`${codemux.codemuxHome}/browser/w1/session.json`, 'utf8')).tabs;
const notices = async (codemux) => (await codemux.call('window.attach')).notices.map(({ text }) => text).join('\n');

async function pageText(codemux, workspace_id) {
  await codemux.call('browser.wait', { workspace_id, text: 'Signed in' });
  return (await codemux.call('browser.eval', { workspace_id, script: 'document.body.innerText' })).value;
}

test('the browser opens no port and ends with a killed app, and its address and login come back', async ({
  codemux,
}) => {
  const { site, workspace_id } = await start(codemux);
  expect(await status(codemux, workspace_id)).toEqual({ open: false, url: null, live: false, detached: false });
  expect(existsSync(`${codemux.codemuxHome}/browser`)).toBe(false);

  await open(codemux, workspace_id, `${site.url}/login`);
  const pids = browserProcesses(codemux).map(({ pid }) => pid);
  expect(pids).not.toEqual([]);
  const sockets = (await listeners()).map(({ id }) => id);
  expect(await holdersOf(sockets, pids)).toEqual([]);
  expect(statSync(`${codemux.codemuxHome}/browser/w1`).mode & 0o077).toBe(0);
  await expect(() => expect(savedTabs(codemux)).toMatchObject([{ url: `${site.url}/account` }])).toPass();

  await codemux.kill();
  await ended(codemux);
  await codemux.serve();
  expect(await status(codemux, workspace_id)).toMatchObject({ open: true, url: `${site.url}/account`, live: false });
  expect(browserProcesses(codemux)).toEqual([]);
  expect(await pageText(codemux, workspace_id)).toBe('Signed in as user=ada');
});

test('logins are the workspace’s own, last through closing it, and go when it is deleted @full', async ({
  codemux,
}) => {
  const { site, workspace_id } = await start(codemux);
  const other = (await codemux.call('workspace.create', { path: codemux.folder('other') })).workspace_id;
  await open(codemux, workspace_id, `${site.url}/login`);
  await open(codemux, other, `${site.url}/account`);
  expect(await pageText(codemux, other)).toBe('Signed in as nobody');
  await codemux.call('browser.close', { workspace_id: other });
  expect(await status(codemux, other)).toEqual({ open: false, url: null, live: false, detached: false });

  await codemux.call('workspace.close', { workspace_id });
  await ended(codemux);
  await codemux.call('closed.reopen', { id: workspace_id });
  expect(await pageText(codemux, workspace_id)).toBe('Signed in as user=ada');
  await codemux.call('browser.close', { workspace_id });
  await open(codemux, workspace_id, `${site.url}/account`);
  expect(await pageText(codemux, workspace_id)).toBe('Signed in as user=ada');

  await codemux.call('workspace.close', { workspace_id });
  await codemux.call('closed.delete', { ids: [workspace_id] });
  await expect.poll(() => existsSync(`${codemux.codemuxHome}/browser/${workspace_id}`)).toBe(false);
  await ended(codemux);
  expect(existsSync(`${codemux.codemuxHome}/browser/${other}`)).toBe(true);
});

const OBSTACLES = {
  'asks before it is left': async (page, site) => {
    await page.goto(`${site.url}/unsaved`);
    await page.click('textarea');
    await page.keyboard.type('draft');
  },
  'shows a dialog': async (page) => {
    const shown = page.waitForEvent('dialog');
    await page.evaluate('setTimeout(() => alert("Wait"))');
    await shown;
  },
  'runs an endless loop': (page) => page.evaluate('setTimeout(() => { for (;;); })'),
};
for (const [name, obstruct] of Object.entries(OBSTACLES)) {
  test(`a page that ${name} does not keep its browser alive after a kill, or lose the login @full`, async ({
    codemux,
  }) => {
    const { site, workspace_id } = await start(codemux);
    const { page } = await attachToBrowser(codemux, workspace_id);
    page.on('dialog', () => {});
    await page.goto(`${site.url}/login`);
    await obstruct(page, site);
    await codemux.kill();
    await ended(codemux);
    await codemux.serve();
    await open(codemux, workspace_id, `${site.url}/account`);
    expect(await pageText(codemux, workspace_id)).toBe('Signed in as user=ada');
  });
}

for (const signal of ['SIGKILL', 'SIGTERM', 'SIGHUP']) {
  test(`a browser that gets ${signal} starts again with its tabs, each loaded once @full`, async ({ codemux }) => {
    const { site, workspace_id } = await start(codemux);
    const { browser, context, page } = await attachToBrowser(codemux, workspace_id);
    await page.goto(`${site.url}/unsaved`);
    await (await context.newPage()).goto(`${site.url}/account`);
    await expect.poll(() => status(codemux, workspace_id)).toMatchObject({ url: `${site.url}/account` });

    process.kill(browserProcesses(codemux).find(({ main }) => main).pid, signal);
    await ended(codemux);
    await expect.poll(() => browser.isConnected()).toBe(false);
    expect(await status(codemux, workspace_id)).toMatchObject({ open: true, url: `${site.url}/account`, live: false });

    site.requests.length = 0;
    expect(await pageText(codemux, workspace_id)).toContain('Signed in');
    await expect.poll(() => site.requests.filter((url) => url in PAGES).sort()).toEqual(['/account', '/unsaved']);
    expect(await codemux.call('browser.tabs', { workspace_id })).toMatchObject([
      { url: `${site.url}/unsaved`, current: false },
      { url: `${site.url}/account`, current: true },
    ]);
  });
}

test('a browser that is missing or broken says what to do, and an old lock does not stop one @full', async ({
  codemux,
}) => {
  const { site, workspace_id } = await start(codemux);
  const openWith = (browser_path) =>
    codemux.call('settings.update', { browser_path }).then(() => open(codemux, workspace_id, `${site.url}/account`));
  await expect(openWith('~/no such browser')).rejects.toThrow(/no such browser is not an executable; .*"browser_path"/);
  const broken = codemux.write('broken', '#!/bin/sh\necho "libnss3.so: cannot open" >&2\nexit 127\n', 0o755);
  await expect(openWith(broken)).rejects.toThrow(/exited with code 127 \(libnss3.so: cannot open\); reinstall it/);
  expect(await status(codemux, workspace_id)).toEqual({ open: false, url: null, live: false, detached: false });

  // As after the computer was renamed. The pid is now this test's, which must be left alone.
  const profile = path.join(codemux.codemuxHome, 'browser', workspace_id, 'profile');
  mkdirSync(profile, { recursive: true });
  symlinkSync(`old-name-${process.pid}`, path.join(profile, 'SingletonLock'));
  await openWith('');
  expect(await pageText(codemux, workspace_id)).toBe('Signed in as nobody');
});

test('a download goes to the workspace’s folder, also after a tool has come and gone @full', async ({ codemux }) => {
  const { site, workspace_id } = await start(codemux);
  await (await attachToBrowser(codemux, workspace_id)).browser.close();
  await open(codemux, workspace_id, `${site.url}/report`);
  const file = `${codemux.codemuxHome}/browser/${workspace_id}/downloads/a.csv`;
  await expect.poll(() => notices(codemux)).toContain(file);
  expect(readFileSync(file, 'utf8')).toBe('1');
  expect(existsSync(`${codemux.home}/Downloads`)).toBe(false);
});

test('the browser asks for nothing that a page did not ask for @full', async ({ codemux }) => {
  const { site, workspace_id } = await start(codemux);
  const log = `${codemux.home}/net-log.json`;
  const browser_path = codemux.write('logging', `#!/bin/sh\nexec chromium --log-net-log='${log}' "$@"\n`, 0o755);
  await codemux.call('settings.update', { browser_path });
  await open(codemux, workspace_id, `${site.url}/unsaved`);
  await codemux.call('browser.fill', { workspace_id, ref: 'textarea', text: 'helo wrld ' });
  await codemux.call('browser.press', { workspace_id, key: 'a' });
  await codemux.call('browser.close', { workspace_id });
  const addresses = JSON.parse(readFileSync(log, 'utf8')).events.flatMap(({ params }) => params?.url || []);
  const hosts = addresses.filter((url) => url.startsWith('http')).map((url) => new URL(url).host);
  expect([...new Set(hosts)]).toEqual([`127.0.0.1:${site.port}`]);
});

test('a server that wants a password gets a dialog, which can be answered, dismissed or left @full', async ({
  codemux,
}) => {
  const { site, workspace_id } = await start(codemux);
  const answer = (accept, text) => codemux.call('browser.dialog', { workspace_id, accept, text });
  const run = async (script) => (await codemux.call('browser.eval', { workspace_id, script })).value;
  const asks = { dialog: { type: 'login', message: expect.stringContaining(site.url) } };
  expect(await open(codemux, workspace_id, `${site.url}/staging`)).toMatchObject(asks);
  expect(await open(codemux, workspace_id, `${site.url}/account`)).toMatchObject({ dialog: null, loading: false });
  await open(codemux, workspace_id, `${site.url}/staging`);
  expect(await answer(false)).toMatchObject({ dialog: null });
  expect(await codemux.call('browser.network', { workspace_id })).toMatchObject([{ status: 401 }]);

  await open(codemux, workspace_id, `${site.url}/staging`);
  await expect(answer(true, 'ada')).rejects.toThrow('USER:PASSWORD');
  expect(await answer(true, 'ada:wrong')).toMatchObject(asks);
  expect(await answer(true, 'ada:a:b')).toMatchObject({ dialog: null, url: `${site.url}/staging` });
  expect(await pageText(codemux, workspace_id)).toBe('Signed in');
  expect(await run("(await fetch('/staging?more')).status")).toBe(200);
});

test('a page does not keep every object that it has logged @full', async ({ codemux }) => {
  const { site, workspace_id } = await start(codemux);
  const browser_path = codemux.write('with-gc', '#!/bin/sh\nexec chromium --js-flags=--expose-gc "$@"\n', 0o755);
  await codemux.call('settings.update', { browser_path });
  await open(codemux, workspace_id, `${site.url}/account`);
  const run = async (script) => (await codemux.call('browser.eval', { workspace_id, script })).value;
  // The page's own console keeps the last 1,000.
  await run(
    'window.first = new WeakRef({}); console.log(first.deref()); for (let i = 0; i < 1100; i++) console.log(i)',
  );
  await expect.poll(() => run('gc(); !first.deref()')).toBe(true);
});
