// The HTTP server that the notifier posts hooks to. The app runs one, and so does each keeper (the process that holds
// the terminals). It checks who may post and how much, and does not look inside the body.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { CodemuxError, messageOf } from '../../../protocol/errors';
import { MAX_HOOK_BYTES } from '../../../protocol/limits';
import { asDetail } from '../../../protocol/text';
import { isTrusted, newSecret } from './http-guard';
import { ownPorts } from './own-ports';

const MAX_PID = 2 ** 31 - 1;

export interface HookPost {
  agent: string;
  /** The pane's CODEMUX_SESSION_ID; null from another terminal, where hooks are installed `--everywhere`. */
  terminalId: string | null;
  /** The event's name, for an agent whose payloads do not contain it. */
  event?: string;
  /** The notifier's process, which stays alive until it gets the reply. */
  pid?: number;
  /** Those of the notifier's forwarded environment variables that were set. */
  env: Record<string, string>;
  body: string;
}

export interface HookListener {
  port: number;
  secret: string;
  close(): Promise<void>;
}

class HttpError extends Error {
  constructor(
    readonly status: number,
    reason: string,
  ) {
    super(reason);
  }
}

const tooLarge = () => new HttpError(413, `the body is too large; a hook's may hold at most ${MAX_HOOK_BYTES} bytes`);

function readBody(request: IncomingMessage): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    request.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes <= MAX_HOOK_BYTES) chunks.push(chunk);
      else reject(tooLarge());
    });
    // A TextDecoder drops the byte-order mark that Windows puts first.
    request.on('end', () => resolve(new TextDecoder().decode(Buffer.concat(chunks)))).on('error', reject);
  });
}

async function readPost(request: IncomingMessage, secret: string): Promise<HookPost> {
  const header = (name: string) => request.headers[name]?.toString() || undefined;
  if (!isTrusted(request, header('authorization')?.match(/^Bearer (.+)$/)?.[1], secret))
    throw new HttpError(403, 'a hook needs the secret, a loopback Host and no foreign Origin');
  if (Number(header('content-length')) > MAX_HOOK_BYTES) throw tooLarge();
  if ((header('content-encoding') ?? 'identity') !== 'identity') throw new HttpError(415, 'the body takes no encoding');
  const agent = request.method === 'POST' && request.url?.match(/^\/hooks\/([^/?]+)$/)?.[1];
  if (!agent) throw new HttpError(404, 'hooks are posted to /hooks/AGENT');

  const pid = Number(header('codemux-pid'));
  const variables = [...(header('codemux-env') ?? '').matchAll(/(\w+)=(\S+)/g)];
  return {
    agent,
    terminalId: header('codemux-session') ?? null,
    event: header('codemux-event'),
    pid: Number.isInteger(pid) && pid >= 1 && pid <= MAX_PID ? pid : undefined,
    env: Object.fromEntries(variables.map(([, name, value]) => [name, value])),
    body: await readBody(request),
  };
}

function refuse(response: ServerResponse, error: unknown): void {
  const status = error instanceof HttpError ? error.status : error instanceof CodemuxError ? 400 : 500;
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8' }).end(`${asDetail(messageOf(error))}\n`);
}

/**
 * Listens on a random port of 127.0.0.1. The reply waits for `onPost`, and an agent waits for each of its hooks, so they
 * arrive in order.
 */
export async function listenForHooks(onPost: (post: HookPost) => unknown): Promise<HookListener> {
  const secret = newSecret();
  // Plain `node:http`, because Express would slow down every start and every hook.
  const server = createServer((request, response) =>
    readPost(request, secret)
      .then(onPost)
      .then(() => response.writeHead(204).end())
      .catch((error) => refuse(response, error)),
  ).listen(0, '127.0.0.1');
  await once(server, 'listening');
  ownPorts.add(server);
  return {
    port: (server.address() as AddressInfo).port,
    secret,
    async close() {
      const closed = new Promise((done) => server.close(done));
      server.closeAllConnections();
      await closed;
    },
  };
}
