// What pages have logged and requested. It is kept in memory, for as long as the session is open.
import type { Protocol } from 'devtools-protocol';
import type { ConsoleEntry, NetworkEntry } from '../../protocol/browser';
import { Emitter } from '../system/emitter';
import type { CdpSession } from './cdp';
import { consoleText } from './console-text';

const MAX_ENTRIES = 1000;
const MAX_TEXT_CHARS = 4000;
const RELEASES_EVERY = 100;
const LEVELS: Record<string, ConsoleEntry['level']> = {
  verbose: 'debug',
  debug: 'debug',
  warning: 'warning',
  error: 'error',
  assert: 'error',
};

const cut = (text: string) => (text.length > MAX_TEXT_CHARS ? `${text.slice(0, MAX_TEXT_CHARS)}…` : text);

/** The latest entries of all of a session's tabs. */
export class Log<Entry extends { tab_id: string }> {
  readonly added = new Emitter<Entry>();
  /** Gives the id of the tab whose entries were dropped. */
  readonly cleared = new Emitter<string>();
  private entries: Entry[] = [];

  /** A tab's entries since it last loaded a document, oldest first. */
  of(tabId: string | null): Entry[] {
    return this.entries.filter(({ tab_id }) => tab_id === tabId);
  }

  add(entry: Entry): void {
    if (this.entries.push(entry) > MAX_ENTRIES) this.entries.shift();
    this.added.emit(entry);
  }

  clear(tabId: string, keep: (entry: Entry) => boolean = () => false): void {
    this.entries = this.entries.filter((entry) => entry.tab_id !== tabId || keep(entry));
    this.cleared.emit(tabId);
  }
}

export interface Records {
  console: Log<ConsoleEntry>;
  network: Log<NetworkEntry>;
}

const sourceOf = ({ url, lineNumber }: { url?: string; lineNumber?: number } = {}) =>
  url ? cut(lineNumber === undefined ? url : `${url}:${lineNumber + 1}`) : null;

export function recordConsole(cdp: CdpSession, tab_id: string, log: Log<ConsoleEntry>): void {
  const add = (kind: string, text: string, source: string | null) =>
    log.add({ tab_id, at: Date.now(), level: LEVELS[kind] ?? 'info', text: cut(text), source });
  let calls = 0;
  cdp.on('Runtime.consoleAPICalled', ({ type, args, stackTrace }) => {
    // The page would otherwise keep every object that it has logged, in case this session asks about it.
    if (++calls % RELEASES_EVERY === 0) cdp.tell('Runtime.releaseObjectGroup', { objectGroup: 'console' });
    if (type !== 'endGroup') add(type, consoleText(args), sourceOf(stackTrace?.callFrames[0]));
  });
  cdp.on('Runtime.exceptionThrown', ({ exceptionDetails: details }) => {
    const thrown = details.exception ? ` ${consoleText([details.exception])}` : '';
    add('error', details.text + thrown, sourceOf(details));
  });
  cdp.on('Log.entryAdded', ({ entry }) => {
    // A worker's messages come from its own session too. The browser asks for an icon by itself.
    if (entry.source !== 'worker' && !entry.url?.endsWith('/favicon.ico'))
      add(entry.level, entry.text, sourceOf(entry));
  });
  cdp.tell('Runtime.enable');
  cdp.tell('Log.enable');
}

/** Records one tab's requests. A frame's request may begin in its parent's session and end in its own. */
export class NetworkRecorder {
  private readonly open = new Map<string, NetworkEntry>();
  /** The document that each request belongs to. A navigation's own requests come before the tab shows its page. */
  private readonly loaders = new WeakMap<NetworkEntry, string>();

  constructor(
    private readonly tabId: string,
    private readonly log: Log<NetworkEntry>,
  ) {}

  listen(cdp: CdpSession): void {
    cdp.on('Network.requestWillBeSent', (event) => this.begin(event));
    cdp.on('Network.responseReceived', ({ requestId, response }) => {
      const entry = this.open.get(requestId);
      if (entry) entry.status = response.status;
    });
    cdp.on('Network.loadingFinished', ({ requestId }) => this.end(requestId));
    cdp.on('Network.loadingFailed', ({ requestId, errorText }) => this.end(requestId, { error: errorText }));
    // Bodies are never read here, so the browser need not keep them.
    cdp.tell('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0, maxPostDataSize: 1 });
  }

  /** Drops what earlier documents requested. */
  navigated(loaderId: string): void {
    const isOfDocument = (entry: NetworkEntry) => this.loaders.get(entry) === loaderId;
    this.log.clear(this.tabId, isOfDocument);
    for (const [id, entry] of this.open) if (!isOfDocument(entry)) this.open.delete(id);
  }

  private begin({ requestId, loaderId, request, type, redirectResponse }: Protocol.Network.RequestWillBeSentEvent) {
    if (redirectResponse) this.end(requestId, { status: redirectResponse.status });
    if (request.url.startsWith('data:')) return;
    const entry: NetworkEntry = {
      ...{ tab_id: this.tabId, at: Date.now(), method: request.method, url: cut(request.url) },
      ...{ type: (type ?? 'other').toLowerCase(), status: null, error: null, duration_ms: null },
    };
    this.open.set(requestId, entry);
    this.loaders.set(entry, loaderId);
    this.log.add(entry);
  }

  private end(requestId: string, outcome?: Partial<NetworkEntry>): void {
    const entry = this.open.get(requestId);
    this.open.delete(requestId);
    if (entry) Object.assign(entry, outcome, { duration_ms: Date.now() - entry.at });
  }
}
