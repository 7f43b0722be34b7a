// Keeps pages away from Codemux's own servers, and from the user's files.
//
// A server is recognized by its port alone, because a machine has endless names: 127.1, [::ffff:7f00:1], any domain
// that resolves to it. There are two rules, since neither covers everything. The resolver's also stops WebSockets, but
// is fixed when the browser starts. The interception follows the servers that start later, and those refuse a
// WebSocket from another origin themselves.
import type { CdpSession } from './cdp';

export const portOf = (url: URL): number => Number(url.port || (/s:$/.test(url.protocol) ? 443 : 80));

export const resolverRules = (ports: number[]): string[] => ports.map((port) => `MAP *:${port} ~NOTFOUND`);

/** Fails the requests of every page, frame and worker that go to a file or to one of `ports`. Returns how to change those. */
export async function guardRequests(browser: CdpSession, ports: number[]): Promise<(ports: number[]) => void> {
  let guarded = ports;
  const rule = () => ({
    patterns: ['file:*', ...guarded.map((port) => `*:${port}/*`)].map((urlPattern) => ({ urlPattern })),
  });
  browser.on('Fetch.requestPaused', ({ requestId, request }) => {
    const url = new URL(request.url);
    // A pattern also matches a port that is only mentioned in the path or the query.
    if (url.protocol !== 'file:' && !guarded.includes(portOf(url)))
      browser.tell('Fetch.continueRequest', { requestId });
    else browser.tell('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' });
  });
  await browser.send('Fetch.enable', rule());
  return (changed) => {
    guarded = changed;
    browser.tell('Fetch.enable', rule());
  };
}
