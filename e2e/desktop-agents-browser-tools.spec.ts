// The real Playwright MCP and agent-browser, attached to a workspace's browser through their panes' environment.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { Emitter } from '../main/system/emitter';
import { readLines } from '../main/system/lines';
import { environmentOf } from '../main/system/processes';
import { expect, test } from './harness';
import { MODULES } from './harness/agents/agent';
import { browserProcesses, serveSite } from './harness/browser';
import { needs } from './harness/needs';
import { puppet } from './harness/puppet';

const PAGES = {
  '/docs': '<title>Docs</title><h1>Docs</h1>',
  '/busy': `<body style="background: rgb(0, 128, 0)"><iframe src="/docs" hidden></iframe>
    <script>console.log({ a: 1 }, document.body); new Worker('data:,'); fetch('/docs'); throw new Error('Oops')</script>`,
  '/cart': `<title>Cart</title><h1>Cart</h1>
    <button onclick="document.title = 'Bought'; document.body.style.background = 'rgb(0, 128, 0)'">Buy</button>`,
};

function program(name) {
  const file = path.join(MODULES, '.bin', name);
  test.skip(!existsSync(file), `${name} is not installed in e2e/agents`);
  return file;
}

/** Opens two page tabs, and leaves the second in front of the user. Returns the site, and a shell's pane. */
async function watchCart({ codemux, window }) {
  needs('chromium');
  const site = await serveSite(codemux, PAGES);
  await window.open();
  await codemux.call('settings.update', { browser_in_environment: true });
  const pane = await codemux.workspace(codemux.project, { activate: true });
  const { pane_id } = await codemux.call('browser_view.show', { workspace_id: 'w1', split: 'right' });
  await codemux.call('pane.focus', { target: pane_id });
  await codemux.call('browser_view.open', { workspace_id: 'w1', url: `${site.url}/docs` });
  await codemux.call('browser_view.new_tab', { workspace_id: 'w1' });
  await codemux.call('browser_view.open', { workspace_id: 'w1', url: `${site.url}/cart` });
  await expect.poll(() => shownColour(window.page)).toBe('white');
  expect(await status(codemux)).toEqual({ open: true, url: `${site.url}/cart`, live: false, detached: false });
  return { site, pane };
}

const status = (codemux) => codemux.call('browser.status', { workspace_id: 'w1' });

/** The colour in the middle of the picture that the window shows of the page. */
const shownColour = (page) =>
  page.getByTestId('page').evaluate((canvas) => {
    const copy = new OffscreenCanvas(1, 1).getContext('2d');
    copy.drawImage(canvas, -canvas.width / 2, -canvas.height / 2);
    const [red, green, , alpha] = copy.getImageData(0, 0, 1, 1).data;
    return alpha === 0 ? 'none' : red > 240 ? 'white' : green > red + 100 ? 'green' : 'other';
  });

/** Starts an MCP server as an agent would, and returns the function that calls one of its tools. */
async function startMcp(codemux, file, env) {
  const server = spawn(process.execPath, [file], { cwd: codemux.project, env, stdio: ['pipe', 'pipe', 'inherit'] });
  const replies = new Emitter();
  readLines(server.stdout, { onLine: (line) => replies.emit(JSON.parse(line)) });
  const write = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  let lastId = 0;
  const request = (method, params) =>
    new Promise((resolve) => {
      const id = ++lastId;
      replies.on((reply) => reply.id === id && resolve(reply.result));
      write({ id, method, params });
    });
  await request('initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'test', version: '1' },
  });
  write({ method: 'notifications/initialized' });
  return async (name, input = {}) => {
    const { content, isError } = await request('tools/call', { name, arguments: input });
    expect(isError, content[0].text).toBeFalsy();
    return content[0].text;
  };
}

test('Playwright MCP drives the page that the user is watching', async ({ codemux, window }) => {
  const file = program('playwright-mcp');
  const { site, pane } = await watchCart({ codemux, window });
  const call = await startMcp(codemux, file, environmentOf((await codemux.pane(pane)).pid));

  const [, ref] = (await call('browser_snapshot')).match(/button "Buy".*?\[ref=(\w+)\]/);
  await call('browser_click', { target: ref, element: 'Buy' });
  await expect.poll(() => shownColour(window.page)).toBe('green');
  expect(await status(codemux)).toMatchObject({ url: `${site.url}/cart`, live: true });
  await call('browser_take_screenshot', { type: 'png' });

  await call('browser_tabs', { action: 'select', index: 1 });
  await expect.poll(() => status(codemux)).toMatchObject({ url: `${site.url}/docs` });
  await expect.poll(() => shownColour(window.page)).toBe('white');

  // Neither the tool nor a command closes a browser that the user is watching.
  const [{ pid }] = browserProcesses(codemux).filter(({ main }) => main);
  await call('browser_close');
  await expect(codemux.call('browser.close', { workspace_id: 'w1' })).rejects.toThrow('the user is watching');
  expect(await codemux.call('browser.tabs', { workspace_id: 'w1' })).toHaveLength(2);
  expect(browserProcesses(codemux).filter(({ main }) => main)).toMatchObject([{ pid }]);

  // The terminal, and so the tool and its address, outlive the app.
  await codemux.kill();
  await window.open();
  await call('browser_navigate', { url: `${site.url}/cart?again` });
  await expect.poll(() => status(codemux)).toMatchObject({ url: `${site.url}/cart?again`, live: true });
});

test('Playwright MCP does not light LIVE while it is idle and the user browses', async ({ codemux, window }) => {
  const file = program('playwright-mcp');
  const { site, pane } = await watchCart({ codemux, window });
  const call = await startMcp(codemux, file, environmentOf((await codemux.pane(pane)).pid));
  const agent = await puppet(codemux, pane);
  await agent.prompt();
  await call('browser_snapshot');
  expect(await status(codemux)).toMatchObject({ live: true });
  await agent.hook('Stop');
  await agent.prompt();

  await codemux.call('browser_view.open', { workspace_id: 'w1', url: `${site.url}/busy` });
  await expect.poll(() => shownColour(window.page)).toBe('green');
  await codemux.call('browser_view.new_tab', { workspace_id: 'w1' });
  await codemux.call('browser_view.open', { workspace_id: 'w1', url: `${site.url}/cart?new` });
  await expect.poll(() => status(codemux)).toMatchObject({ url: `${site.url}/cart?new` });
  expect(await status(codemux)).toMatchObject({ live: false });
});

test('agent-browser drives it too', async ({ codemux, window }) => {
  const file = program('agent-browser');
  const { site, pane } = await watchCart({ codemux, window });
  let steps = 0;
  const run = async (words) => {
    await codemux.shell(pane, `'${process.execPath}' '${file}' ${words}; echo "step ${++steps}: $?"`);
    await codemux.expectText(pane, new RegExp(`step ${steps}: \\d`));
    const text = await codemux.text(pane);
    expect(text).toContain(`step ${steps}: 0`);
    return text;
  };

  const [, ref] = (await run('snapshot')).match(/button "Buy" \[ref=(\w+)\]/);
  await run(`click @${ref}`);
  await expect.poll(() => shownColour(window.page)).toBe('green');
  expect(await status(codemux)).toMatchObject({ url: `${site.url}/cart`, live: true });
  await run('close');
  expect(await codemux.call('browser.tabs', { workspace_id: 'w1' })).toHaveLength(2);
});

test('by default a pane has no address, and the app no port for it', async ({ codemux, window }) => {
  await window.open();
  const { pid } = await codemux.pane(await codemux.workspace());
  expect(Object.keys(environmentOf(pid)).filter((name) => /CDP|PANE_ID/.test(name))).toEqual(['CODEMUX_PANE_ID']);
  expect(existsSync(`${codemux.codemuxHome}/browser/endpoint.json`)).toBe(false);
});
