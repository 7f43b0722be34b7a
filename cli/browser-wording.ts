// The browser's answers as text, for `codemux browser` and for the MCP tools. Whatever a page wrote is made safe for a
// terminal.
import type { BrowserStatus, ConsoleEntry, NetworkEntry, PageDialog } from '../protocol/browser';
import type { ListedTab, PageSummary } from '../protocol/browser-actions';
import type { Result } from '../protocol/methods';
import { asDetail, counted, spelledOut } from '../protocol/text';

const dialogText = ({ type, message }: PageDialog) =>
  `The page waits at its ${type} dialog: ${JSON.stringify(asDetail(message))}. Accept or dismiss it with the dialog command.`;

export function pageText({ url, title, loading, dialog, error_count }: PageSummary): string {
  const lines = [
    `URL: ${asDetail(url)}`,
    title && `Title: ${title}`,
    error_count > 0 && `The console has ${counted(error_count, 'error')}.`,
    dialog ? dialogText(dialog) : loading && 'The page is still loading.',
  ];
  return lines.filter(Boolean).join('\n');
}

export const snapshotText = (page: Result<'browser.snapshot'>): string =>
  `${pageText(page)}\n\n${spelledOut(page.snapshot) || 'The page is empty.'}`;

export function valueText({ value, dialog }: Result<'browser.eval'>): string {
  if (dialog) return dialogText(dialog);
  return spelledOut(typeof value === 'string' ? value : (JSON.stringify(value, null, 2) ?? 'undefined'));
}

/** The later lines of a message are indented, so that none can pass for a message of its own. */
const consoleLine = ({ level, text, source }: ConsoleEntry) =>
  spelledOut(`[${level}] ${text}${source ? ` (${source})` : ''}`).replaceAll('\n', '\n  ');

export const consoleText = (entries: ConsoleEntry[]): string => entries.map(consoleLine).join('\n') || 'No messages.';

function requestLine({ method, url, type, status, error, duration_ms }: NetworkEntry): string {
  const outcome = [status, error].filter(Boolean).join(' ') || 'pending';
  return asDetail(`${outcome} ${method} ${url} (${type}${duration_ms === null ? '' : `, ${duration_ms} ms`})`);
}

export const networkText = (entries: NetworkEntry[]): string => entries.map(requestLine).join('\n') || 'No requests.';

export const viewportText = ({ width, height, fixed }: Result<'browser.viewport'>): string =>
  `${width}x${height}${fixed ? '' : ', or the size of the pane that shows it'}`;

const tabLine = ({ number, url, title, current }: ListedTab) =>
  `${current ? '*' : ' '} ${number} ${asDetail(`${url} ${title}`)}`;

export const tabsText = (tabs: ListedTab[]): string => tabs.map(tabLine).join('\n') || 'The browser is closed.';

export function statusText({ open, url, live, detached }: BrowserStatus): string {
  if (!open) return 'The browser is closed.';
  return `${asDetail(url ?? '')} (${live ? 'live' : 'not in use'}, ${detached ? 'detached' : 'in a pane'})`;
}
