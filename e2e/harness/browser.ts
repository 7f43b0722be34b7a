// Pages on loopback for a workspace's browser to open, and ways to look at that browser.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { chromium } from '@playwright/test';
import { allProcesses, argvOf } from '../../main/system/processes';

/**
 * Serves `pages` until the test's Codemux is disposed of. A page is its HTML, or a function of the request and the
 * response, under its path. `requests` has the path and query of every request so far.
 */
export async function serveSite(codemux, pages) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    const page = pages[request.url.split('?')[0]];
    if (typeof page === 'function') return page(request, response);
    response.writeHead(page ? 200 : 404, { 'Content-Type': 'text/html; charset=utf-8' }).end(page ?? 'Not found');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  codemux.cleanUps.push(() => server.close().closeAllConnections());
  const { port } = server.address();
  return { url: `http://127.0.0.1:${port}`, port, requests, server };
}

/** Attaches Playwright through the endpoint, as an agent's own tool does. So using it lights LIVE. */
export async function attachToBrowser(codemux, workspace_id) {
  const { url } = await codemux.call('browser.endpoint', { workspace_id });
  const browser = await chromium.connectOverCDP(url);
  const [context] = browser.contexts();
  return { browser, context, page: context.pages()[0], endpoint: url };
}

/** The processes of a workspace's browser, or of all of them. `main` is false for the helpers, such as a page's. */
export function browserProcesses(codemux, workspaceId = '') {
  const profile = `--user-data-dir=${codemux.codemuxHome}/browser/${workspaceId && `${workspaceId}/`}`;
  return allProcesses()
    .map(({ pid }) => ({ pid, command: argvOf(pid).join(' ') }))
    .filter(({ command }) => command.includes(profile))
    .map((one) => ({ ...one, main: !one.command.includes('--type=') }));
}
