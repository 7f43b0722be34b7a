// The HTTP server that the notifier posts hooks to. It validates each call, and leaves its meaning to the adapters.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import * as z from 'zod';
import { CodemuxError, messageOf } from '../../../protocol/errors';
import { parseJson } from '../../../protocol/json';
import { MAX_HOOK_BYTES } from '../../../protocol/limits';
import { asDetail } from '../../../protocol/text';
import type { HomePaths } from '../../system/home';
import { isTrusted, newSecret } from '../../system/rpc/http-guard';
import { saveFailure } from '../../system/store';
import { publishAddress } from './address';

export interface HookCall {
  agent: string;
  /** The pane's CODEMUX_SESSION_ID; null from another terminal, where hooks are installed `--everywhere`. */
  terminalId: string | null;
  /** The event's name, for an agent whose payloads do not contain it. */
  event?: string;
  /** The notifier's process, which stays alive until it gets the reply. */
  pid?: number;
  payload: Record<string, unknown>;
  /** Those of the notifier's forwarded environment variables that were set. */
  env: Record<string, string>;
}

export interface HookServer {
  port: number;
  /** Why the port could not be published. */
  problem: string | null;
  close(): Promise<void>;
}

interface HookServerOptions {
  paths: HomePaths;
  /** Runs before the reply. An agent waits for each of its hooks, so they arrive in order. */
  onHook(hook: HookCall): unknown;
}

const PUBLISH_RETRY_MS = 2000;

const payloadSchema = z.record(z.string(), z.unknown());
const pidSchema = z.coerce.number().pipe(z.int32().min(1)).optional().catch(undefined);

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

async function readCall(request: IncomingMessage, secret: string): Promise<HookCall> {
  const header = (name: string) => request.headers[name]?.toString() || undefined;
  if (!isTrusted(request, header('authorization')?.match(/^Bearer (.+)$/)?.[1], secret))
    throw new HttpError(403, 'a hook needs the secret, a loopback Host and no foreign Origin');
  if (Number(header('content-length')) > MAX_HOOK_BYTES) throw tooLarge();
  if ((header('content-encoding') ?? 'identity') !== 'identity') throw new HttpError(415, 'the body takes no encoding');
  const agent = request.method === 'POST' && request.url?.match(/^\/hooks\/([^/?]+)$/)?.[1];
  if (!agent) throw new HttpError(404, 'hooks are posted to /hooks/AGENT');

  const payload = payloadSchema.safeParse(parseJson(await readBody(request)));
  if (!payload.success) throw new HttpError(400, 'the body must be a JSON object');
  const variables = [...(header('codemux-env') ?? '').matchAll(/(\w+)=(\S+)/g)];
  return {
    agent,
    terminalId: header('codemux-session') ?? null,
    event: header('codemux-event'),
    pid: pidSchema.parse(header('codemux-pid')),
    payload: payload.data,
    env: Object.fromEntries(variables.map(([, name, value]) => [name, value])),
  };
}

function refuse(response: ServerResponse, error: unknown): void {
  const status = error instanceof HttpError ? error.status : error instanceof CodemuxError ? 400 : 500;
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8' }).end(`${asDetail(messageOf(error))}\n`);
}

/** Listens on a random port of 127.0.0.1, and publishes it for the notifier until it is closed. */
export async function startHookServer({ paths, onHook }: HookServerOptions): Promise<HookServer> {
  const secret = newSecret();
  // Plain `node:http`, because Express would slow down every start and every hook.
  const server = createServer((request, response) =>
    readCall(request, secret)
      .then(onHook)
      .then(() => response.writeHead(204).end())
      .catch((error) => refuse(response, error)),
  ).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  let withdrawAddress = () => {};
  let retry: NodeJS.Timeout | undefined;
  /**
   * Returns the problem instead of throwing. The app must still start, since the user needs its terminals to free a
   * full disk.
   */
  function publish(): string | null {
    try {
      withdrawAddress = publishAddress(paths, port, secret);
      return null;
    } catch (error) {
      retry = setTimeout(publish, PUBLISH_RETRY_MS).unref();
      return `${saveFailure(paths.hooks, error).message}. Hooks cannot reach Codemux until that is mended.`;
    }
  }
  const problem = publish();
  return {
    port,
    problem,
    async close() {
      const closed = new Promise((done) => server.close(done));
      server.closeAllConnections();
      clearTimeout(retry);
      withdrawAddress();
      await closed;
    },
  };
}
