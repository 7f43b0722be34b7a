// The browser's tools. The server runs outside the agent's sandbox, so no tool takes a file or another workspace,
// or gives out the endpoint, through which a client could read the user's files.
import type { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { CodemuxError } from '../../protocol/errors';
import * as wording from '../browser-wording';
import { addTool, asMs, seconds } from './tools';

const ref = z.string().describe('A handle from browser_snapshot, such as e3, or a CSS selector');
const flag = (description: string) => z.boolean().optional().describe(description);

function addReadingTools(server: McpServer): void {
  addTool(server, 'browser_snapshot', {
    description:
      'Read the page as an accessibility tree. Each element has a handle, such as [ref=e3], for the other tools.',
    effect: 'reads',
    input: {},
    run: (_, { call }) => call('browser.snapshot', {}).then(wording.snapshotText),
  });
  addTool(server, 'browser_screenshot', {
    description: 'See a picture of the page. To find and use elements, prefer browser_snapshot.',
    effect: 'reads',
    input: { full: flag('The whole page, and not only what is in view') },
    run: async ({ full }, { call }) => ({
      type: 'image',
      mimeType: 'image/png',
      ...(await call('browser.screenshot', { full })),
    }),
  });
  addTool(server, 'browser_wait', {
    description: 'Wait for text, an element or an address. With none of them, wait for the page to load.',
    effect: 'reads',
    input: {
      text: z.string().optional().describe('Text that the page should show'),
      ref: ref.optional(),
      url: z.string().optional().describe('A part of the address that the page should have'),
      gone: flag('Wait until the text or the element is no longer shown'),
      timeout: seconds(30),
    },
    run: ({ timeout, ...awaited }, { call }) =>
      call('browser.wait', { ...awaited, timeout_ms: asMs(timeout) }).then(wording.pageText),
  });
  addTool(server, 'browser_console', {
    description: 'Read what the page has logged since it loaded, uncaught errors included.',
    effect: 'reads',
    input: { errors: flag('Only the errors') },
    run: (input, { call }) => call('browser.console', input).then(wording.consoleText),
  });
  addTool(server, 'browser_network', {
    description: "List the page's requests since it loaded, with their statuses.",
    effect: 'reads',
    input: { failed: flag('Only those that failed, or have a status from 400 up') },
    run: (input, { call }) => call('browser.network', input).then(wording.networkText),
  });
  addTool(server, 'browser_status', {
    description: 'Say whether the browser is open, and at which address.',
    effect: 'reads',
    input: {},
    run: (_, { call }) => call('browser.status', {}).then(wording.statusText),
  });
}

function addActingTools(server: McpServer): void {
  const effect = 'drivesBrowser';
  addTool(server, 'browser_open', {
    description: 'Open an http or https address in the browser that you share with the user, and wait for it to load.',
    effect,
    input: { url: z.string() },
    run: (input, { call }) => call('browser.open', input).then(wording.pageText),
  });
  addTool(server, 'browser_click', {
    description: 'Click an element, once it is visible and enabled.',
    effect,
    input: { ref },
    run: (input, { call }) => call('browser.click', input).then(wording.pageText),
  });
  addTool(server, 'browser_fill', {
    description: 'Replace the text of a field.',
    effect,
    input: { ref, text: z.string() },
    run: (input, { call }) => call('browser.fill', input).then(wording.pageText),
  });
  addTool(server, 'browser_select', {
    description: 'Choose options in a select menu.',
    effect,
    input: { ref, options: z.array(z.string()).describe('Their values or labels') },
    run: (input, { call }) => call('browser.select', input).then(wording.pageText),
  });
  addTool(server, 'browser_press', {
    description: 'Press a key in the element that has the focus.',
    effect,
    input: { key: z.string().describe('Such as Enter, PageDown or Control+a') },
    run: (input, { call }) => call('browser.press', input).then(wording.pageText),
  });
  addTool(server, 'browser_eval', {
    description: 'Run JavaScript in the page, and get the value of its last expression. It may use await.',
    effect,
    input: { script: z.string(), timeout: seconds(10) },
    run: ({ script, timeout }, { call }) =>
      call('browser.eval', { script, timeout_ms: asMs(timeout) }).then(wording.valueText),
  });
  addTool(server, 'browser_viewport', {
    description: "Set the page's size in CSS pixels. With neither side, the page fills the user's pane again.",
    effect,
    input: { width: z.number().optional(), height: z.number().optional() },
    async run({ width, height }, { call }) {
      const size = width !== undefined && height !== undefined ? { width, height } : null;
      if (!size && width !== height)
        throw new CodemuxError('invalid_request', 'give both width and height, or neither');
      return wording.viewportText(await call('browser.viewport', { size }));
    },
  });
  addTool(server, 'browser_dialog', {
    description: "Accept or dismiss the page's alert, confirm, prompt or login.",
    effect,
    input: { accept: z.boolean(), text: z.string().optional().describe('For a prompt, or USER:PASSWORD for a login') },
    run: (input, { call }) => call('browser.dialog', input).then(wording.pageText),
  });
  addTool(server, 'browser_tabs', {
    description: 'List the page tabs. The other tools use the one in front.',
    effect,
    input: { select: z.number().optional().describe('The number of a tab to bring to the front') },
    run: (input, { call }) => call('browser.tabs', input).then(wording.tabsText),
  });
  addTool(server, 'browser_close', {
    description: 'Close all page tabs. Logins stay. You need not do this at the end of your work.',
    effect,
    input: {},
    run: (_, { call }) => call('browser.close', {}).then(() => 'The browser is closed.'),
  });
}

export function addBrowserTools(server: McpServer): void {
  addActingTools(server);
  addReadingTools(server);
}
