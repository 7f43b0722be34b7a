// A fake ntfy or webhook server, on loopback.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

export async function pushServer(codemux) {
  /** The next requests get the HTTP codes in `statuses`, and later ones get 200. */
  const state = { requests: [], statuses: [] };
  const server = createServer(async (request, response) => {
    state.requests.push({ path: request.url, headers: request.headers, body: await text(request) });
    response.writeHead(state.statuses.shift() ?? 200, { location: '/elsewhere' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  codemux.cleanUps.push(() => server.close().closeAllConnections());
  return Object.assign(state, { url: `http://127.0.0.1:${server.address().port}/my-topic` });
}
